"""Running the real command."""

import socket
import subprocess
import sys
import time
from contextlib import suppress

COMMAND = [sys.executable, "-m", "querycrux"]


def run(*arguments, expect=0, cwd=None):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, check=False)
    assert done.returncode == expect, done.stdout[-2000:] + done.stderr[-3000:]
    return done


def write(path, *lines, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding=encoding)
    return path


def tiny_encoder(folder, words):
    from transformers import BertConfig, BertModel, BertTokenizer, set_seed

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(words))]
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    set_seed(1)
    BertTokenizer(vocab={token: at for at, token in enumerate(tokens)}).save_pretrained(folder)
    BertModel(BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder)
    return folder


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, *passing_errors, seconds=120, pause=0.2):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(*passing_errors):
            if condition():
                return
        time.sleep(pause)
    raise TimeoutError("the condition never held")
