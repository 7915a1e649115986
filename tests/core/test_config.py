import pytest

from graphmem import InvalidArgumentError
from graphmem._settings.loading import load_settings


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_source_overrides_the_last_setting_by_setting(tmp_path, monkeypatch):
    (tmp_path / "graphmem.toml").write_text('store = "file"\nnamespace = "file"\n[server]\nthreads = 2\nlisten = "f:1"')
    monkeypatch.setenv("GRAPHMEM_CONFIG", "graphmem.toml")
    monkeypatch.setenv("GRAPHMEM_NAMESPACE", "variable")
    monkeypatch.setenv("GRAPHMEM_SERVER_THREADS", "3")
    settings = load_settings({"server": {"threads": 4, "grace_seconds": 1}}, {"server": {"grace_seconds": 2}})
    assert (settings.store, settings.namespace) == ("file", "variable")
    assert (settings.server.listen, settings.server.threads, settings.server.grace_seconds) == ("f:1", 4, 2.0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_named_by_the_caller_or_by_a_variable(tmp_path, monkeypatch, encoding):
    (tmp_path / "own.toml").write_text('namespace = "café"', encoding=encoding)
    assert load_settings(tmp_path / "own.toml").namespace == "café"
    monkeypatch.setenv("GRAPHMEM_CONFIG", "own.toml")
    assert load_settings().namespace == "café"


def test_a_files_path_may_start_at_home(tmp_path, monkeypatch):
    (tmp_path / "own.toml").write_text('namespace = "home"')
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert load_settings("~/own.toml").namespace == "home"


def test_variables_take_their_settings_types(monkeypatch):
    monkeypatch.setenv("GRAPHMEM_EXTRACTION_PLUGINS", "one, two,")
    monkeypatch.setenv("GRAPHMEM_EXTRACTION_ENDPOINT_TIMEOUT_SECONDS", "1.5")
    monkeypatch.setenv("GRAPHMEM_NAMESPACE", "")
    settings = load_settings()
    assert (settings.extraction.plugins, settings.extraction.endpoint.timeout_seconds) == (("one", "two"), 1.5)
    assert settings.namespace == "default"


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"server": {"thread": 1}}, "Did you mean server.threads"),
        ({"zzz": 1}, "no setting zzz"),
        ({"server": "host:1"}, "server must be a table"),
        ({"server": {"threads": True}}, "whole number"),
        ({"server": {"threads": 0}}, "at least 1"),
        ({"server": {"grace_seconds": float("inf")}}, "grace_seconds"),
        ({"extraction": {"plugins": "one"}}, "a list"),
        ({"extraction": {"names": {"web": 404}}}, "extraction.names"),
        ({"extraction": {"predicates": {"backs_up": {"one": "both"}}}}, "backs_up.one"),
        ("missing.toml", "missing.toml"),
        (3, "config"),
    ],
)
def test_a_wrong_setting_is_named(config, words):
    with pytest.raises(InvalidArgumentError, match=words) as raised:
        load_settings(config)
    assert raised.value.reason == "BAD_SETTING"


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [("GRAPHMEM_STORR", "x", "Did you mean GRAPHMEM_STORE"), ("GRAPHMEM_SERVER_THREADS", "many", "whole number")],
)
def test_a_wrong_variable_is_named(monkeypatch, name, value, words):
    monkeypatch.setenv(name, value)
    with pytest.raises(InvalidArgumentError, match=words):
        load_settings()


def test_broken_toml_is_placed(tmp_path):
    (tmp_path / "graphmem.toml").write_text("\nstore = ")
    with pytest.raises(InvalidArgumentError, match=r"graphmem\.toml is not valid"):
        load_settings()
