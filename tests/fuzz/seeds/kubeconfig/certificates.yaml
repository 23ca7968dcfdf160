current-context: x
contexts: [{name: x, context: {cluster: c, user: u, namespace: argocd}}]
clusters:
  - name: c
    cluster:
      server: https://[::1]:6443/prefix
      certificate-authority-data: Y2E=
      tls-server-name: api.example.com
      proxy-url: socks5://user:p%40ss@proxy.example.com
users:
  - name: u
    user: {client-certificate: ../cert, client-key-data: a2V5, as: a, as-groups: [g], as-user-extra: {k: [v]}}
