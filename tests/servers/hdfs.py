"""Hadoop's MiniDFSCluster: two NameNodes, six DataNodes in two racks, and optionally Kerberos and TLS."""

from __future__ import annotations

import contextlib
import http.client
import socket
import subprocess
from pathlib import Path

from conformance import jvm

from servers import isolated_environment
from servers.loopback import free_port, make_certificate, running, wait_for_port
from servers.table import site_file

JAVA = Path(__file__).resolve().parent / "java"
# libcurl takes any name under localhost for loopback, and the JVM has a hosts file, so DNS is never asked.
# Every DataNode has the address 127.0.0.1, and its name is in no order with its port.
# No two names share a bucket of a Java HashMap, or Combine's groups would change with the order of replicas.
RACKS = {
    f"{name}.localhost": f"/rack-{n % 2}"
    for n, name in enumerate(("zeta", "tau", "alpha", "n9", "mu", "beta"))
}
BLOCK_SIZE = 1 << 20
FAILOVER = "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"
REALM = "ORCPLAN.TEST"


class Kdc:
    """MIT's KDC, with a keytab for the services and for the user hive."""

    def __init__(self, directory, stack):
        port = free_port()
        self.keytab, self.config = directory / "keytab", directory / "krb5.conf"
        self.config.write_text(
            f"[libdefaults]\ndefault_realm = {REALM}\ndns_lookup_kdc = false\ndns_lookup_realm = false\n"
            'dns_canonicalize_hostname = false\nrdns = false\nqualify_shortname = ""\n'
            "udp_preference_limit = 1\n"
            f"[realms]\n{REALM} = {{\nkdc = 127.0.0.1:{port}\nkdc_listen = 127.0.0.1:{port}\n"
            f"kdc_tcp_listen = 127.0.0.1:{port}\ndatabase_name = {directory}/principals\n"
            f"key_stash_file = {directory}/stash\n}}\n"
        )
        self.variables = {"KRB5_CONFIG": self.config, "KRB5CCNAME": f"FILE:{directory}/tickets"}
        environment = isolated_environment(KRB5_KDC_PROFILE=self.config, **self.variables)

        def run(*command):
            subprocess.run(command, env=environment, check=True, capture_output=True)

        run("kdb5_util", "create", "-s", "-P", "master")
        for name in ("hdfs/localhost", "HTTP/localhost", "hive"):
            run("kadmin.local", "addprinc", "-randkey", name)
            run("kadmin.local", "ktadd", "-k", self.keytab, name)
        log = directory / "kdc.log"
        wait_for_port(port, stack.enter_context(running(["krb5kdc", "-n"], log, env=environment)), log)
        run("kinit", "-kt", self.keytab, "hive")


class Cluster:
    """`conf` is its HADOOP_CONF_DIR, and `client_settings` what a client needs of that."""

    def __init__(self, directory, stack, kdc=None):
        self.directory, self.conf = directory, directory / "conf"
        scheme = "https" if kdc else "http"
        self.web = [f"localhost:{free_port()}" for _ in range(2)]
        self.client_settings = {
            "dfs.nameservices": "ns1",
            "dfs.ha.namenodes.ns1": "nn0,nn1",
            "dfs.client.failover.proxy.provider.ns1": FAILOVER,
            "dfs.blocksize": BLOCK_SIZE,
            "dfs.http.policy": f"{scheme.upper()}_ONLY",
            **{f"dfs.namenode.rpc-address.ns1.nn{n}": f"localhost:{free_port()}" for n in range(2)},
            **{f"dfs.namenode.{scheme}-address.ns1.nn{n}": self.web[n] for n in range(2)},
        }
        core = {
            "fs.defaultFS": "hdfs://ns1",
            "hadoop.proxyuser.hdfs.hosts": "*",
            "hadoop.proxyuser.hdfs.groups": "*",
        }
        hdfs = {**self.client_settings, "dfs.datanode.https.address": "127.0.0.1:0", "dfs.ls.limit": 3}
        hdfs |= {"dfs.namenode.redundancy.considerLoad": "false", "dfs.ha.tail-edits.period": 1}
        self.conf.mkdir()
        options = self._secure(kdc, core, hdfs) if kdc else []
        site_file(self.conf / "core-site.xml", core)
        site_file(self.conf / "hdfs-site.xml", hdfs)
        self.topology = directory / "topology"
        self.topology.write_text("".join(f"{host} {rack}\n" for host, rack in RACKS.items()))
        self._start(stack, options)

    def _secure(self, kdc, core, hdfs):
        names = ",".join(f"DNS:{name}" for name in ("localhost", *RACKS))
        self.certificate, key = make_certificate(self.directory, names)
        store = self.directory / "store.p12"
        export = [
            "openssl",
            "pkcs12",
            "-export",
            "-in",
            self.certificate,
            "-inkey",
            key,
            "-passout",
            "pass:secret",
        ]
        subprocess.run([*export, "-out", store], check=True)
        stores = {"location": store, "password": "secret", "keypassword": "secret", "type": "pkcs12"}
        for side in ("server", "client"):
            values = {
                f"ssl.{side}.{kind}.{name}": value
                for kind in ("keystore", "truststore")
                for name, value in stores.items()
            }
            site_file(self.conf / f"ssl-{side}.xml", values)
        (self.directory / "secret").write_text("signs cookies")
        core |= {
            "hadoop.security.authentication": "kerberos",
            "hadoop.http.authentication.type": "kerberos",
            "hadoop.http.authentication.kerberos.principal": f"HTTP/localhost@{REALM}",
            "hadoop.http.authentication.kerberos.keytab": kdc.keytab,
            "hadoop.http.authentication.signature.secret.file": self.directory / "secret",
        }
        hdfs |= {
            "dfs.web.authentication.kerberos.principal": f"HTTP/localhost@{REALM}",
            "dfs.web.authentication.kerberos.keytab": kdc.keytab,
            "dfs.block.access.token.enable": "true",
            "dfs.data.transfer.protection": "authentication",
        }
        for role in ("namenode", "datanode"):
            hdfs |= {
                f"dfs.{role}.kerberos.principal": f"hdfs/localhost@{REALM}",
                f"dfs.{role}.keytab.file": kdc.keytab,
            }
        return [f"-Djava.security.krb5.conf={kdc.config}"]

    def _start(self, stack, options):
        hosts = self.directory / "hosts"
        hosts.write_text(f"127.0.0.1 localhost {socket.gethostname()} {' '.join(RACKS)}\n")
        (self.conf / "log4j.properties").write_text(
            "log4j.rootLogger=WARN,e\nlog4j.appender.e=org.apache.log4j.ConsoleAppender\n"
            "log4j.appender.e.target=System.err\nlog4j.appender.e.layout=org.apache.log4j.SimpleLayout\n"
        )
        jars = jvm.fetch_jars(JAVA / "pom.xml", "hdfs", "HDFS")
        tools = jvm.java_home(17) / "bin"
        subprocess.run(
            [tools / "javac", "-proc:none", "-cp", jars, "-d", self.conf, JAVA / "Cluster.java"], check=True
        )
        options += [f"-Djdk.net.hosts.file={hosts}", f"-Djava.io.tmpdir={self.directory}", "-Duser.name=hdfs"]
        options += [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in jvm.OPENED_PACKAGES]
        options += [f"-Dhttpfs.{name}.dir={self.conf}" for name in ("home", "config", "log", "temp")]
        command = [tools / "java", *jvm.QUICK_START, *options, "-cp", f"{self.conf}:{jars}", "Cluster"]
        command += [self.directory / "dfs", ",".join(RACKS), ",".join(RACKS.values())]
        self.log = self.directory / "log"
        environment = isolated_environment(LC_ALL="C.UTF-8", HADOOP_USER_NAME="hdfs")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        self._process = stack.enter_context(
            running(command, self.log, cwd=self.directory, env=environment, **pipes)
        )
        self._check("starting")

    def _check(self, what):
        status = self._process.stdout.readline().strip()
        assert status == "0", f"{what} failed:\n{self.log.read_text()[-4000:]}"

    def __call__(self, *words, output="output"):
        """Runs one of Cluster.java's commands, and returns the file that holds its output."""
        path = self.directory / output
        print(path, *words, sep="\t", file=self._process.stdin, flush=True)
        self._check(words)
        return path

    def start_httpfs(self):
        port, secret = free_port(), self.conf / "httpfs-signature.secret"
        secret.write_text("signs cookies")
        settings = {"httpfs.http.hostname": "127.0.0.1", "httpfs.http.port": port}
        site_file(
            self.conf / "httpfs-site.xml",
            {**settings, "hadoop.http.authentication.signature.secret.file": secret},
        )
        self("httpfs")
        wait_for_port(port, self._process, self.log)
        # It listens before it has started, and answers only afterwards.
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", "/")
            connection.getresponse()
        self("trust-httpfs")
        return f"127.0.0.1:{port}"


@contextlib.contextmanager
def cluster(directory, secure=False):
    with contextlib.ExitStack() as stack:
        kdc = Kdc(directory, stack) if secure else None
        yield Cluster(directory, stack, kdc), kdc
