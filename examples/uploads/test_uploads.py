import uploads


def test_save(tmp_path):
    file = tmp_path / "photo"
    file.write_bytes(b"old")
    uploads.save(str(file), b"new")
    assert file.read_bytes() == b"new"


def test_load(tmp_path):
    file = tmp_path / "photo"
    file.write_bytes(b"old")
    assert uploads.load(str(file)) == b"old"
