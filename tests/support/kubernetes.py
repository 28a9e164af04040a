"""A throwaway Kubernetes control plane on loopback. It has no nodes, so pods are made and wait."""

import json
import secrets
import subprocess

from tests.support.needs import need
from tests.support.programs import run
from tests.support.servers import eventually, free_port, program


class ControlPlane:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self._processes = []
        self._kubeconfig = folder / "kubeconfig"

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.kill()
            process.wait()

    def kubectl(self, *arguments, **options):
        own = [f"--kubeconfig={self._kubeconfig}", f"--cache-dir={self.folder / 'cache'}"]
        return run("kubectl", *own, *arguments, **options)

    def get(self, kinds, *arguments):
        return json.loads(self.kubectl("get", kinds, *arguments, "--output=json").stdout)["items"]

    def _start(self):
        etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self._spawn(
            "etcd",
            f"--data-dir=etcd --listen-client-urls={etcd} --advertise-client-urls={etcd}",
            f"--listen-peer-urls={peer} --initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
        )
        token = secrets.token_hex()
        (self.folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        run("openssl", "genrsa", "-out", self.folder / "accounts.key", 2048)
        self._spawn(
            "kube-apiserver",
            f"--etcd-servers={etcd} --bind-address=127.0.0.1 --secure-port={self.port}",
            "--advertise-address=127.0.0.1 --endpoint-reconciler-type=none",
            "--cert-dir=certificates --token-auth-file=tokens.csv --authorization-mode=RBAC",
            "--service-cluster-ip-range=10.96.0.0/24 --service-account-issuer=teddy",
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key",
        )
        self._write_kubeconfig(token)
        eventually(
            lambda: self.kubectl("get", "--raw=/readyz", check=False).returncode == 0,
            300,
            "kube-apiserver",
        )
        self._spawn(
            "kube-controller-manager",
            "--kubeconfig=kubeconfig --secure-port=0 --leader-elect=false",
            "--controllers=deployment,replicaset,statefulset,job,serviceaccount",
            "--flex-volume-plugin-dir=plugins",
        )

    def _write_kubeconfig(self, token):
        server = {
            "server": f"https://127.0.0.1:{self.port}",
            "certificate-authority": "certificates/apiserver.crt",
        }
        config = {
            "clusters": [{"name": "own", "cluster": server}],
            "users": [{"name": "own", "user": {"token": token}}],
            "contexts": [{"name": "own", "context": {"cluster": "own", "user": "own"}}],
            "current-context": "own",
        }
        self._kubeconfig.write_text(json.dumps(config))

    def _spawn(self, name, *options):
        command = [need(program(name), name), *" ".join(options).split()]
        with (self.folder / f"{name}.log").open("w") as log:
            process = subprocess.Popen(command, cwd=self.folder, env={}, stdout=log, stderr=log)
        self._processes.append(process)
