"""Device profiles, and the order of a setting's sources."""

import pytest

pytestmark = pytest.mark.quick

PROFILE = """\
# Réglages
device: tenstorrent
env_prefix: MYAPP
dispatch: ETH
num-command-queues: "2"
trace_region_size: 1.5GB
l1_small_size: 32KiB
grid: [12, 10]
env: {NAME: café}
"""


def shown(tool, *arguments, **options):
    settings = tool("devices", "--no-probe", *arguments, **options).result["settings"]
    return {name: (entry["effective"], entry["source"]) for name, entry in settings.items()}


def test_each_value_and_its_source_is_shown(tool):
    tool.write("p.yaml", PROFILE)
    env = {"MYAPP_L1_SMALL": "1024", "MYAPP_NUM_CQS": "2", "TT_DEVICE_ID": "3"}
    flags = ("--device-profile", "p.yaml", "--num-command-queues", "1")
    assert shown(tool, *flags, env=env | {"INFERLAP_DISPATCH": "worker"}) == {
        "device_profile": ("p.yaml", "flag"),
        "device": ("tenstorrent", "profile"),
        "env": ({"NAME": "café"}, "profile"),
        "dispatch": ("eth", "profile"),
        "dispatch_fallback": (False, "default"),
        "num_command_queues": (1, "flag"),
        "l1_small_size": (1024, "environment"),
        "trace_region_size": (1_500_000_000, "profile"),
        "device_id": (3, "environment"),
        "grid": ("12x10", "profile"),
    }
    lines = [line.split() for line in tool.raw("devices", *flags, env=env).out.splitlines()]
    assert ["dispatch", "eth", "profile", "p.yaml:4"] in lines
    assert ["l1_small_size", "1024", "environment", "MYAPP_L1_SMALL"] in lines


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"])
def test_it_reads_the_same_however_it_was_saved(tool, encoding):
    clean = shown(tool, "--device-profile", tool.write("p.yaml", PROFILE))
    (tool.folder / "p.yaml").write_bytes(PROFILE.replace("\n", "  \r\n").encode(encoding))
    assert shown(tool, "--device-profile", "p.yaml") == clean


def test_a_variants_own_profile_is_weaker_than_flags(tool, encoder):
    tool.write("lab/a.yaml", "threads: 2\noptimization: none\ndim: {sequence_length: [3, 4]}")
    variants = (encoder, f"{encoder} --device-profile lab/a.yaml")
    plain, *profiled = tool.quick(*variants, env={"INFERLAP_THREADS": "1"}).variants
    assert plain["settings"]["optimization"]["source"] == "default"
    assert [variant["inputs"][0]["shape"] for variant in profiled] == [[1, 3], [1, 4]]
    settings = profiled[0]["settings"]
    assert settings["optimization"] == {
        "requested": "none",
        "effective": "none",
        "source": "profile",
    }
    assert (settings["threads"]["effective"], settings["threads"]["source"]) == (1, "environment")


def test_paths_are_from_the_file_and_variables_expand(tool):
    tool.write("lab/vaip.json", "{}")
    text = "runtime: $WHERE/lib\ninputs: ~/in.npz\nprovider_option: [config=vaip.json, target=x1]"
    tool.write("lab/p.yaml", text)
    values = shown(tool, "--device-profile=lab/p.yaml", env={"WHERE": "ort", "HOME": "/home/u"})
    assert (values["runtime"][0], values["inputs"][0]) == ("lab/ort/lib", "/home/u/in.npz")
    assert values["provider_option"][0] == {"config": "lab/vaip.json", "target": "x1"}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\nnum_command_queues: 3", "p.yaml:2: num_command_queues: 3 is too large"),
        ("trace_region_size: lots", "p.yaml:1: trace_region_size: 'lots' is not a size"),
        ("trace_region_size: 1,5GB", "could be one number or a sweep"),
        ("l1_small_size: 32,768", "could be one number or a sweep"),
        ("l1_small_size: 32.768", "not a whole number of bytes"),
        ("dispatch: eht", "Did you mean 'eth'?"),
        ("grid: 120", "not a grid"),
        ("threds: 2", "Did you mean 'threads'?"),
        ("threads: 1\nthreads: 2", "p.yaml:2: threads: it is on line 1 too"),
        ("io_binding: on\nio-binding: off", "another spelling"),
        ("threads: {a: 1}", "not this map"),
        ("env:\n\tA: 1", "not tabs"),
        ("runtime: $NOT_SET", "p.yaml:1: runtime: the variable $NOT_SET is not set"),
        ("threads=2", "a map from settings to values"),
        ("", "is empty"),
        ("name: caf\xe9 au lait", "p.yaml:1: it is not UTF-8"),
        ("a: " + "[" * 5000, "nests too deep"),
        (BOMB, "aliases make too many"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_profile_names_its_line(tool, text, said):
    (tool.folder / "p.yaml").write_bytes(text.encode("latin-1"))
    assert said in tool.refuses("devices", "--device-profile", "p.yaml")


def test_other_mistakes_name_their_source(tool, encoder):
    assert "Did you mean 'p150'?" in tool.refuses("devices", "--device-profile", "p15")
    assert "INFERLAP_NUM_CQS: 'two'" in tool.refuses("devices", env={"INFERLAP_NUM_CQS": "two"})
    assert "only a Python or C target" in tool.refuses(encoder, "--device-profile", "p150")
    assert "needs --device tenstorrent" in tool.refuses(tool.write("t.py", "1"), "--dispatch=eth")
