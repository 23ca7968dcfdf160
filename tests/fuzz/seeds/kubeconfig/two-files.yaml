current-context: x
users: [{name: u, user: {auth-provider: {name: oidc, config: {id-token: t}}}}]
---
contexts: [{name: x, context: {cluster: c, user: u}}]
clusters: [{name: c, cluster: {server: 'http://api.example.com:8080', disable-compression: true}}]
users: [{name: u, user: {token: t, tokenFile: token, username: a, password: b}}]
