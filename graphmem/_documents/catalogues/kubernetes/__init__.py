"""Kubernetes manifests. A Secret is never read, and of any other value only the host that it names is kept."""
