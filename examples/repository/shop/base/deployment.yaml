apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: registry.example.com/shop/web:1.4.0
          volumeMounts:
            - {name: uploads, mountPath: /var/uploads}
      volumes:
        - name: uploads
          persistentVolumeClaim: {claimName: uploads}
