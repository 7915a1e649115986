"""Every secret here is made up, and is built from pieces so that no scanner takes this file for a leak."""

import copy
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem._screening.redaction import redact, redact_json


def noise(length: int, alphabet: str = "aB3dE7gH1jK5mN9pQ2sT6vW") -> str:
    return (alphabet * length)[:length]


def pem(edge: str, label: str = "RSA PRIVATE KEY") -> str:
    return f"-----{edge} {label}-----"


HEX = "3fa9c07be1"
GITHUB = "gh" + "p_" + noise(36)
PASSWORD = "hunter" + "2!x"
CARD = "4111" + "1111" * 3
BODY = f"{noise(64)}\n{noise(64)}\n{noise(6)}=="
TOKENS = [
    ("github_token", GITHUB),
    ("github_token", "github" + "_pat_" + noise(22) + "_" + noise(59)),
    ("graphmem_token", "gmem" + "_" + noise(42) + "-"),
    ("gitlab_token", "gl" + "pat-" + noise(20)),
    ("aws_key", "AK" + "IA" + noise(16).upper()),
    ("google_key", "AI" + "za" + noise(35)),
    ("azure_key", "abc8" + "Q~" + noise(34)),
    ("anthropic_key", "sk-" + "ant-api03-" + noise(95)),
    ("openai_key", "sk-" + noise(48)),
    ("openai_key", "sk-" + "proj-" + noise(100)),
    ("openrouter_key", "sk-" + "or-v1-" + noise(64, HEX)),
    ("huggingface_token", "hf" + "_" + noise(34)),
    ("groq_key", "gsk" + "_" + noise(52)),
    ("xai_key", "xai" + "-" + noise(80)),
    ("langsmith_key", "lsv2" + "_pt_" + noise(43)),
    ("slack_token", "xox" + "b-1234567890-" + noise(24)),
    ("stripe_key", "sk" + "_live_" + noise(24)),
    ("square_token", "sq0" + "atp-" + noise(22)),
    ("shopify_token", "shp" + "at_" + noise(32, HEX)),
    ("sendgrid_key", "SG" + "." + noise(22) + "." + noise(43)),
    ("twilio_key", "SK" + noise(32, HEX)),
    ("mailchimp_key", noise(32, HEX) + "-us12"),
    ("telegram_token", "123456789" + ":AA" + noise(33)),
    ("npm_token", "npm" + "_" + noise(36)),
    ("pypi_token", "pypi" + "-AgE" + noise(80)),
    ("rubygems_token", "rubygems" + "_" + noise(48, HEX)),
    ("docker_token", "dckr" + "_pat_" + noise(27)),
    ("vault_token", "hvs" + "." + noise(90)),
    ("terraform_token", noise(14) + ".atlasv1." + noise(67)),
    ("digitalocean_token", "dop" + "_v1_" + noise(64, HEX)),
    ("databricks_token", "dapi" + noise(32, HEX)),
    ("grafana_token", "glsa" + "_" + noise(41)),
    ("sentry_token", "sntry" + "u_" + noise(64, HEX)),
    ("newrelic_key", "NRAK" + "-" + noise(27).upper()),
    ("atlassian_token", "ATATT" + "3" + noise(180)),
    ("linear_key", "lin" + "_api_" + noise(40)),
    ("notion_token", "ntn" + "_" + noise(46)),
    ("tailscale_key", "tskey" + "-auth-" + noise(40)),
    ("jwt", "ey" + "J" + noise(20) + ".eyJ" + noise(30) + "." + noise(43)),
]
IN_CONTEXT = [
    ("url_password", "postgres://app:{}@db:5432/orders", PASSWORD),
    ("url_password", "redis://:{}@cache", "p@ss" + "word"),
    ("url_password", "app:{}@tcp(db:3306)/orders", PASSWORD),
    ("url_signature", "https://files.example/a?sv=1&sig={}&se=2", noise(44)),
    ("webhook_url", "https://hooks.slack.com/services/{}", "T0123/B0456/" + noise(24)),
    ("aws_key", "aws_secret_access_key = {}", noise(20) + "/" + noise(19)),
    ("azure_key", "AccountName=a;AccountKey={};Suffix=b", noise(86) + "=="),
    ("authorization", 'curl -H "Authorization: Bearer {}" localhost', noise(30)),
    ("authorization", "Authorization: Basic {}", "dXNlcjpw" + "YXNz"),
    ("password", "Server=db;Password={};Encrypt=true", PASSWORD),
    ("password", "jdbc:mysql://db/a?password={}&ssl=true", "swordfish"),
    ("password", "PGPASSWORD={} psql", "swordfish"),
    ("password", "env:\n  DB_PASSWORD: {}\n  PORT: 1", "swordfish"),
    ("password", '{{"password": "{}", "user": "a"}}', "correct horse battery"),
    ("password", r"{{\"password\": \"{}\"}}", "swordfish"),
    ("password", "The password is {}.", PASSWORD),
    ("password", "The password is {}, for now.", "Winter" + "2031!"),
    ("password", "The password for the staging database is `{}`, I think", PASSWORD),
    ("password", "**Password:** {} (staging)", PASSWORD),
    ("password", "login --password {} --verbose", PASSWORD),
    ("password", "curl -u admin:{} localhost", PASSWORD),
    ("password", "mysql -u root -p{} orders", PASSWORD),
    ("password", "CREATE USER a IDENTIFIED BY '{}';", PASSWORD),
    ("secret", "join --token {} --verbose", noise(24)),
    ("secret", "API_KEY={}", "abc" + "123"),
    ("secret", "X-Api-Key: {}", noise(32, HEX)),
    ("secret", "client_secret = '{}'", noise(24)),
    ("github_token", "GITHUB_TOKEN={}", GITHUB),
    ("github_token", r"first\n{}", GITHUB),
    ("github_token", "密钥是{}请保管", GITHUB),
    ("card_number", "Paid with {}.", CARD),
    ("card_number", "Paid with {} 12/31", "4111" + " 1111" * 3),
    ("card_number", "Paid with {} 123", "5555-5555" + "-5555-4444"),
    ("card_number", "Amex {}", "3782 822463" + " 10005"),
]
HARMLESS = [
    "",
    f"Commit {noise(40, HEX)} built app@sha256:{noise(64, HEX)}.",
    "Request 123e4567-e89b-12d3-a456-426614174000 failed with ORA-12154 and 0x80070005.",
    "At 1735689600000000 (2025-01-01T00:00:00Z), v1.22.3 ran on 10.0.0.12:8080.",
    f"order_id={CARD}, 0.{CARD}, /orders/{CARD} and 4111111111111112",
    "password=<password> password=$TOKEN password=${DB_PASS} password=xxxx password=******** password=%s",
    "token: ${{ secrets.DEPLOY_TOKEN }}",
    'password: "{{ vault_password }}"',
    "api_key=YOUR_API_KEY_HERE",
    "postgres://app:<password>@db and postgres://app:$PASSWORD@db",
    "http://localhost:8080/@me and ssh://git@example.com:22/repo",
    "gh" + "p_" + "x" * 36,
    "sk-proj-planning-notes-for-the-next-quarter",
    "secret: orders-db-credentials-v2, secretName: tls-2024, --secret my-secret",
    "The password is stored in the vault. Password: required. The password is 16 characters long.",
    "The password is SHA-256 hashed, and the token is base64-encoded.",
    'password = os.environ["DB_PASSWORD"]; connect(password=password); f(password=read_password())',
    "token_count=12345678 max_tokens: 4096 PWD=/home/app --password-file /run/secrets/db",
    f"next_page_token={noise(24)}",
    "Reset the password OPS-1234 asks about. The secret is db-creds-20240101.",
    "Use a Bearer token, or Basic authentication.",
    "Ilse's locker word is PLUMTREE77",
    f"A key starts with {pem('BEGIN')} and ends with {pem('END')}.",
    f"{pem('BEGIN', 'CERTIFICATE')}\n{BODY}\n{pem('END', 'CERTIFICATE')}",
    "Write to ada@example.com or call +44 20 7946 0958.",
]


@pytest.mark.parametrize(("kind", "token"), TOKENS, ids=[kind for kind, _ in TOKENS])
def test_a_vendors_token_is_removed_whole(kind: str, token: str) -> None:
    assert redact(f"Use {token}, then stop.") == (f"Use [REDACTED:{kind}], then stop.", [kind])


@pytest.mark.parametrize(("kind", "context", "secret"), IN_CONTEXT, ids=[context for _, context, _ in IN_CONTEXT])
def test_a_secret_is_removed_once_and_its_context_is_kept(kind: str, context: str, secret: str) -> None:
    cleaned = context.format(f"[REDACTED:{kind}]")
    assert redact(context.format(secret)) == (cleaned, [kind])
    assert redact(cleaned) == (cleaned, [])


@pytest.mark.parametrize("text", HARMLESS)
def test_what_only_resembles_a_secret_is_left_alone(text: str) -> None:
    assert redact(text) == (text, [])


@pytest.mark.parametrize(
    "key",
    [
        f"{pem('BEGIN')}\n{BODY}\n{pem('END')}",
        f"{pem('BEGIN', 'OPENSSH PRIVATE KEY')}\n{BODY}\n{pem('END', 'OPENSSH PRIVATE KEY')}",
        f"{pem('BEGIN', 'PGP PRIVATE KEY BLOCK')}\nVersion: 2\n\n{BODY}\n=abcd\n{pem('END', 'PGP PRIVATE KEY BLOCK')}",
        f"{pem('BEGIN')}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A\n\n{BODY}",
        f"{pem('BEGIN')}\n{BODY}",
        f"{BODY}\n{pem('END')}",
        f"{pem('BEGIN')}\n{BODY}\n{pem('END')}".replace("\n", r"\n"),
    ],
    ids=["pem", "openssh", "pgp", "encrypted", "no end", "no beginning", "escaped"],
)
def test_a_private_key_is_removed_and_later_lines_keep_their_numbers(key: str) -> None:
    breaks = "\n" * key.count("\n")
    assert redact(f"Before\n{key}\nThen restart.") == (
        f"Before\n[REDACTED:private_key]{breaks}\nThen restart.",
        ["private_key"],
    )


def test_each_removal_is_reported_in_order() -> None:
    assert redact(f"{CARD} {GITHUB} {GITHUB}")[1] == ["card_number", "github_token", "github_token"]


def test_addresses_and_phone_numbers_go_by_setting() -> None:
    text = "Ask zoë@example.com, +44 20 7946 0958 or (415) 555-0132."
    assert redact(text, emails=True) == ("Ask [REDACTED:email], +44 20 7946 0958 or (415) 555-0132.", ["email"])
    assert redact(text, phones=True)[0] == "Ask zoë@example.com, [REDACTED:phone] or [REDACTED:phone]."
    other = "git@example.com:a/b, react@18.2.0, 192.168.100.200, 2025-01-01 10:00:00 +0100"
    assert redact(other, emails=True, phones=True) == (other, [])


def test_json_is_redacted_in_keys_and_values_without_changing_the_original() -> None:
    value = {"log": [{"line": f"use {GITHUB}"}, 1, None], GITHUB: 1, GITHUB + "a": 2}
    before = copy.deepcopy(value)
    marker = "[REDACTED:github_token]"
    cleaned = {"log": [{"line": f"use {marker}"}, 1, None], marker: 1, f"{marker} (2)": 2}
    assert redact_json(value) == (cleaned, ["github_token"] * 3)
    assert value == before


@pytest.mark.parametrize("key", ["password", "dbPassword", "api_key", "X-Api-Key", "Authorization", "access_token"])
def test_a_string_under_the_name_of_a_secret_is_removed(key: str) -> None:
    cleaned, kinds = redact_json({key: "open sesame"})
    assert cleaned == {key: f"[REDACTED:{kinds[0]}]"}
    assert redact_json(cleaned) == (cleaned, [])


def test_json_that_only_speaks_of_secrets_is_left_alone() -> None:
    value = {"token_count": noise(20), "key": noise(20), "secret_name": noise(20), "token": "the", "bypass": "cache"}
    value |= {"api_key": "$API_KEY", "password": ""}
    assert redact_json(value) == (value, [])


def test_json_of_any_depth_is_redacted() -> None:
    value: Any = GITHUB
    for _ in range(5_000):
        value = [value]
    assert redact_json(value)[1] == ["github_token"]


PIECES = [GITHUB, PASSWORD, CARD, BODY, pem("BEGIN"), pem("END"), "password", "token", "a://b", "a@b.co", "+4420794609"]


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, *" \n=:@\"'"]) | st.text(max_size=3), max_size=12).map("".join))
def test_any_text_keeps_its_lines_and_needs_no_second_redaction(text: str) -> None:
    cleaned, _ = redact(text, emails=True, phones=True)
    assert cleaned.count("\n") == text.count("\n")
    assert redact(cleaned, emails=True, phones=True) == (cleaned, [])
