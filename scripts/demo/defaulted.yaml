# It is the Jobs and Pods that make Argo CD refresh, and they do not inherit this annotation.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: sweep
  namespace: shop
  annotations:
    argocd.argoproj.io/ignore-resource-updates: "true"
spec:
  schedule: "*/5 * * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: main
              image: example.com/shop/sweep:1.0
