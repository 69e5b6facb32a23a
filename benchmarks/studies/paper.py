"""Tables 2 and 3 of the central-intention paper, redone on shop_zh."""

from benchmarks.corpora import Corpora
from benchmarks.projects import print_table, variant


def run(corpora: Corpora) -> None:
    ours = variant("shop_zh", "paper", {"paper": {"enabled": True}})
    # With no published model to train, the paper stage only draws the same corrupted terms again.
    settings = {"paper": {"enabled": True, "attention": []}, "train_intent": {"attention": False}}
    plain = variant("shop_zh", "no attention", settings)
    corrupted = ours["corrupted_terms"] | {"querycrux_no_attention": plain["corrupted_terms"]["querycrux"]}
    print_table(
        ["method", "accuracy", "rows"], ([name, found["value"], found["rows"]] for name, found in corrupted.items())
    )
    for file, scores in ours["files"].items():
        methods = scores["methods"] | {"querycrux_no_attention": plain["files"][file]["methods"]["querycrux"]}
        figures = [name for name in ("central", "central_2", "central_3", "central_4") if name in scores]
        rows = (
            [method, protocol, *("{value:.2f} ({low:.2f}-{high:.2f})".format(**found[name]) for name in figures)]
            for method, protocols in methods.items()
            for protocol, found in protocols.items()
        )
        print_table([file, "protocol", *figures], rows)
