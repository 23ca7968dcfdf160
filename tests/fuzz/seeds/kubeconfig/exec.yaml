current-context: x
contexts: [{name: x, context: {cluster: c, user: u}}]
clusters:
  - name: c
    cluster:
      server: api.example.com
      insecure-skip-tls-verify: true
      extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: a}}]
users:
  - name: u
    user:
      exec:
        apiVersion: client.authentication.k8s.io/v1
        command: ./never-run
        args: [token]
        env: [{name: A, value: b}]
        provideClusterInfo: true
