"""Keys, headers and passwords reach the server, and nothing else."""

import base64
import json
import shlex

import pytest
from doubles.server import serving

SECRET = "s3cr3t-Zq9"


def read_everything(tool, outcome):
    files = (path for path in tool.folder.rglob("*") if path.is_file() and path.name != "s.yaml")
    return outcome.out + outcome.err + "".join(path.read_text() for path in files)


REPORTS = (
    "--json",
    "r.json",
    "--html",
    "r.html",
    "--markdown",
    "r.md",
    "--csv",
    "r.csv",
    "--trace",
    "r.trace",
    "-v",
)


SECRETS = [
    lambda url: [url, "--api-key-env", "KEY"],
    lambda url: [url, "--header", f"X-Key={SECRET}"],
    lambda url: [url, f"--header=X-Key: Bearer {SECRET}", "--header", f"X-Key=Bearer {SECRET}"],
    lambda url: [url, shlex.join([url, "--header", f"Authorization=Bearer {SECRET}"])],
    lambda url: [f"{url} --header=X-Key=$KEY"],
    lambda url: [url.replace("//", f"//me:{SECRET}@")],
    lambda url: [url.replace("//", "//me:$KEY@") + " --name mine"],
    lambda url: [f"{url}?key={SECRET}&v=1"],
]


@pytest.mark.parametrize("echoes", [False, True])
@pytest.mark.parametrize("words", SECRETS)
def test_a_secret_reaches_the_server_and_nothing_else(tool, server, words, echoes):
    encoded = base64.b64encode(f"me:{SECRET}".encode()).decode()
    if echoes:
        server.faults["/infer"] = lambda h: h.answer(
            {"error": h.path + " ".join(reversed(h.headers.values()))}, 500
        )
    arguments = *words(server.model), "--launches", "1", "--runs", "1", "--warmup", "0", *REPORTS
    said = read_everything(tool, tool.raw(*arguments, env={"KEY": SECRET}, code=3 * echoes))
    assert SECRET not in said and encoded not in said
    assert SECRET in str(server.seen) or encoded in str(server.seen)


@pytest.mark.parametrize(
    "words",
    [
        ["URL", "--api-key-env", SECRET],
        ["URL", "--header", SECRET],
        ["URL", "--header", f"Bearer {SECRET}=x"],
        ["URL", "--header", f"X=a\r\nY: {SECRET}"],
        [f"URL --header Authorization=Bearer {SECRET}"],
        [f"URL --header 'X={SECRET}"],
        [f"URL --header X={SECRET} --no-such-flag"],
        ["URL", "--sweep", f"header.X={SECRET},b"],
        ["URL", "--env", f"KEY={SECRET}", "--api-key-env", "KEY"],
        [f"http://me:{SECRET}@127.0.0.1:1/nothing"],
        [f"me:{SECRET}@127.0.0.1:1/v1/embeddings"],
        [f"grpc://me:{SECRET}@127.0.0.1:1/v2/models/m"],
    ],
)
def test_no_refusal_quotes_a_secret(tool, server, words):
    assert SECRET not in tool.refuses(*(word.replace("URL", server.model) for word in words))


def test_a_secret_that_comes_back_in_another_encoding_is_hidden(tool, server):
    server.faults["/infer"] = lambda h: h.answer({"error": f"bad {h.headers['X-Key']}"}, 400)
    outcome = tool.quick(server.model, "--header", f"X-Key={SECRET}é{SECRET[::-1]}", code=3)
    assert outcome.variants[0]["error"].endswith("bad ***Ã©***")


def test_a_suite_keeps_its_secrets(tool, server):
    address = server.model.replace("//", f"//me:{SECRET}@")
    variants = [f"{address} --header A={SECRET}", {"model": address, "header": {"B": SECRET}}]
    job = {"name": "j", "variants": variants, "header": {"C": SECRET}, "launches": 1, "runs": 1}
    suite = tool.write("s.yaml", json.dumps({"jobs": [job]}))
    outcome = tool.raw("suite", suite, "--out", "out", "--header", f"D={SECRET}")
    assert SECRET not in read_everything(tool, outcome)
    assert {
        key for seen in server.seen for key in "ABCD" if seen.headers.get(key) == SECRET
    } == set("ABCD")
    refused = tool.refuses("suite", suite, "--out", "far", "--slurm", "--header", f"D={SECRET}")
    assert "would keep its value in a script" in refused and SECRET not in refused
    shown = tool("devices", "--no-probe", env={"INFERLAP_HEADER": f"E={SECRET}"})
    assert SECRET not in shown.out + json.dumps(shown.result)


def test_a_key_follows_no_redirect(tool, server):
    with serving() as other:
        server.faults[""] = lambda h: h.answer(b"", 307, {"Location": other.root + h.path})
        outcome = tool.quick(server.chat, "--api-key-env", "KEY", env={"KEY": SECRET}, code=3)
    assert "redirect, which is not followed" in outcome.err and not other.seen
    assert server.seen[0].headers["Authorization"] == f"Bearer {SECRET}"
