"""A minute of ./dev soak --cluster."""

from soak import in_cluster


def test_a_minute_of_the_cluster_soak_breaks_no_promise(kubernetes_programs, tmp_path, capsys):
    in_cluster.run(tmp_path, seed=1, minutes=1)
    assert "changes checked" in capsys.readouterr().out
