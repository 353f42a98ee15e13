"""SamovaR's metrics of one confusion matrix, as docs/annotations.md defines them."""

from collections import Counter


def ratio(a: float, b: float) -> float:
    """Divide, and give 0 where there is nothing to divide by."""
    return a / b if b else 0.0


def quality_scores(cells: list[tuple[int, int, int]]) -> dict[str, object]:
    """Score cells of truth, call and reads. Taxa have positive codes, which ascend by label."""
    reads: Counter[int] = Counter()
    called: Counter[int] = Counter()
    hits: Counter[int] = Counter()
    majority: dict[int, tuple[int, int]] = {}
    for truth, call, n in cells:
        if truth <= 0:
            continue
        reads[truth] += n
        called[call] += n
        if call == truth:
            hits[truth] = n
        if call > 0:
            majority[truth] = max(majority.get(truth, (0, 0)), (n, -call))

    taxa, total = sorted(reads), reads.total()
    classes = len(taxa) + (0 in called) + any(c != 0 and c not in reads for c in called)
    recall = sum(hits[t] / reads[t] for t in taxa)
    f1 = {t: 2 * hits[t] / (reads[t] + called[t]) for t in taxa}
    f1_purity = {t: 2 * n / (reads[t] + called[-call]) for t, (n, call) in majority.items()}
    spread = sum((reads[t] - total / len(taxa)) ** 2 for t in taxa)
    found, called_true = sum(called[t] > 0 for t in taxa), sum(called[t] for t in taxa)
    l1 = sum(abs(reads[t] / total - ratio(called[t], called_true)) for t in taxa)
    return {
        "n_reads": total,
        "n_taxa": len(taxa),
        "accuracy": hits.total() / total,
        "precision_macro": sum(ratio(hits[t], called[t]) for t in taxa) / classes,
        "recall_macro": recall / classes,
        "f1_macro": sum(f1.values()) / classes,
        "f1_weighted": sum(f1[t] * reads[t] for t in taxa) / total,
        "r2": 1 - sum((called[t] - reads[t]) ** 2 for t in taxa) / spread if spread else 0.0,
        "accuracy_purity": sum(n for n, _ in majority.values()) / total,
        "f1_purity": sum(f * reads[t] for t, f in f1_purity.items()) / total,
        "tpr": recall / len(taxa),
        "fpr": sum(ratio(called[t] - hits[t], total - reads[t]) for t in taxa) / len(taxa),
        "completeness": found / len(taxa),
        "l1_norm": l1,
        "bray_curtis": l1 / (2 if called_true else 1),
    }
