import pytest

import graphmem
from graphmem._settings.loading import load_settings


@pytest.mark.parametrize(
    "text",
    [
        '[extraction.endpoint]\nurl = "http://127.0.0.1:1/v1"',
        '[extraction]\nplugins = ["theirs"]',
        "[redaction]\nenabled = false",
        '[models]\nembedder = "their/model"',
        'address = "127.0.0.1:1"',
        'store = "../elsewhere"',
    ],
)
def test_a_file_that_lies_in_the_working_folder_may_not_set_what_could_do_harm(tmp_path, monkeypatch, text):
    (tmp_path / "graphmem.toml").write_text(text)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(graphmem.InvalidArgumentError, match="--config"):
        load_settings()
    monkeypatch.setenv("GRAPHMEM_CONFIG", "graphmem.toml")
    assert load_settings() != graphmem._settings.schema.Settings()


def test_the_variables_of_a_kubernetes_service_are_passed_over(monkeypatch):
    before = load_settings()
    for name in ("SERVICE_HOST", "SERVICE_PORT_GRPC", "PORT", "PORT_7717_TCP_ADDR", "HEADLESS_SERVICE_PORT"):
        monkeypatch.setenv(f"GRAPHMEM_{name}", "7717")
    assert load_settings() == before
