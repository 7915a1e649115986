import ipaddress
from datetime import UTC, datetime, timedelta

import grpc
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

import graphmem


def issue(folder, name, issuer=None):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    issuer_name, issuer_key = issuer or (subject, key)
    day = timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(
            issuer_name, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        .add_extension(x509.BasicConstraints(ca=issuer is None, path_length=None), critical=True)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), critical=False)
        .sign(issuer_key, hashes.SHA256())
    )
    (folder / f"{name}.pem").write_bytes(certificate.public_bytes(Encoding.PEM))
    (folder / f"{name}.key").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    return subject, key


@pytest.fixture(autouse=True)
def certificates(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    authority = issue(tmp_path, "ca")
    issue(tmp_path, "server", authority)
    issue(tmp_path, "noor", authority)
    issue(tmp_path, "stranger", issue(tmp_path, "other-ca"))


@pytest.fixture
def holding(tmp_path):
    return lambda name: grpc.ssl_channel_credentials(
        *((tmp_path / file).read_bytes() for file in ("ca.pem", f"{name}.key", f"{name}.pem"))
    )


TLS = {"tls_cert": "server.pem", "tls_key": "server.key"}
MUTUAL = {**TLS, "client_ca": "ca.pem"}


def test_a_tls_server_answers_only_those_who_speak_tls_and_trust_it(serve):
    site = serve(server=TLS)
    assert site.connect(tls="ca.pem").admin.status().memories == 0
    for tls in (None, True, "other-ca.pem"):
        with pytest.raises(graphmem.UnavailableError, match="TLS"):
            site.connect(tls=tls).admin.status()


def test_a_client_certificate_is_required_and_names_the_author(serve, holding):
    site = serve(server=MUTUAL)
    client = site.connect(tls=holding("noor"))
    assert client.get(client.remember("Hello.", author="ilse", claims=[]).id).author == "noor"
    for tls in ("ca.pem", holding("stranger")):
        with pytest.raises(graphmem.UnavailableError):
            site.connect(tls=tls).admin.status()


def test_once_there_are_tokens_a_certificate_is_not_enough(serve, holding):
    site = serve(server=MUTUAL)
    token = site.token("reader", "read:*")
    with pytest.raises(graphmem.UnauthenticatedError):
        site.connect(tls=holding("noor")).admin.status()
    with pytest.raises(graphmem.PermissionDeniedError):
        site.connect(tls=holding("noor"), token=token).remember("Hello.")


def test_the_command_line_takes_tls_and_its_token_from_the_settings(serve, cli, tmp_path, monkeypatch):
    site = serve(server=MUTUAL)
    monkeypatch.setenv("GRAPHMEM_CONFIG", str(tmp_path / "graphmem.toml"))
    head = f'address = "{site.address}"\ntoken = "{site.token("shell", "read:*")}"\n[tls]\nca = "ca.pem"\n'
    (tmp_path / "graphmem.toml").write_text(f'{head}cert = "noor.pem"\nkey = "noor.key"\n')
    assert cli("status", "--json").json["memories"] == 0
    assert [entry.call for entry in site.owner.admin.audit(who="shell")] == ["Status"]
    for rest, told in (("", "TLS"), ('cert = "noor.pem"', "tls.key"), ('cert = "no.pem"\nkey = "noor.key"', "no.pem")):
        (tmp_path / "graphmem.toml").write_text(head + rest)
        assert told in cli("status").err


@pytest.mark.parametrize(
    "settings",
    [
        {"tls_cert": "server.pem"},
        {"client_ca": "ca.pem"},
        {**TLS, "tls_key": "noor.key"},
        {**TLS, "tls_cert": "missing.pem"},
        {**TLS, "client_ca": "noor.key"},
    ],
)
def test_a_server_with_unusable_certificates_does_not_start(serve, settings):
    with pytest.raises(graphmem.InvalidArgumentError, match=r"server\.tls_cert"):
        serve(server=settings)
