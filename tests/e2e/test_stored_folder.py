"""Folders that earlier releases wrote. stored_folder.py makes them."""

import json
import shutil
import tarfile

from stored_folder import FOLDERS


def test_the_folder_of_each_release_opens_and_goes_on(sw):
    archives = sorted(FOLDERS.iterdir())
    assert archives
    for path in archives:
        shutil.rmtree(sw.dir, ignore_errors=True)
        with tarfile.open(path) as archive:
            archive.extractall(sw.cwd)
        facts = json.loads((sw.cwd / "facts.json").read_text())
        sw.run("check")
        assert sw.run("export", "--format", "word2vec").stdout.split("\n")[:2] == facts["vectors"]

        assert "bank" in sw.run("watch", "list").stdout

        again = sw.run("learn", "--json", "stories.jsonl")
        assert "going back" not in again.stderr
        assert json.loads(again.stdout)["digest"] == facts["digest"]
        shutil.rmtree(sw.dir / "checkpoints")
        assert sw.json("learn", "-", stdin="A new story.\n")[0]["documents"] == facts["documents"] + 1
