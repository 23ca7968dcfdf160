"""A throwaway Kubernetes control plane on loopback, for the end-to-end tests and the demo.

with Cluster() as cluster:
    cluster.install_argocd()
    print(cluster.kubectl("get", "appprojects").stdout)
"""

from lab.cluster import Cluster, Json
from lab.pki import Authority, KeyPair
from lab.process import LabError, Process, free_port, run, wait_until

__all__ = ["Authority", "Cluster", "Json", "KeyPair", "LabError", "Process", "free_port", "run", "wait_until"]
