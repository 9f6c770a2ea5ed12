use super::*;

fn run(maker: Maker, folder: &Path, files: &[(&str, &str)]) -> Result<()> {
    let batch = Batch::new(maker, folder)?;
    files.iter().try_for_each(|(name, text)| batch.write(name, text.as_bytes()))?;
    batch.commit()
}

fn text(folder: &Path, name: &str) -> Option<String> {
    fs::read_to_string(folder.join(name)).ok()
}

#[test]
fn a_strangers_or_a_changed_file_stops_the_whole_run() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    run(Maker::Extract, folder, &[("a", "1"), ("b", "1")]).unwrap();
    fs::write(folder.join("b"), "edited").unwrap();
    fs::write(folder.join("c"), "mine").unwrap();
    let files = [("a", "2"), ("b", "2"), ("c", "2"), ("d", "2")];
    let said = run(Maker::Extract, folder, &files).unwrap_err().to_string();
    assert!(said.contains("b: it has changed") && said.contains("c: it is there"), "{said}");
    assert_eq!(["a", "b", "c"].map(|it| text(folder, it).unwrap()), ["1", "edited", "mine"]);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 4, "those three and the record");
    assert!(run(Maker::Build, folder, &[("a", "2")]).is_err(), "another command wrote it");
}

#[test]
fn a_file_with_the_same_bytes_is_taken_over() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a"), "1").unwrap();
    for version in ["1", "2"] {
        run(Maker::Build, folder.path(), &[("a", version)]).unwrap();
    }
    assert_eq!(text(folder.path(), "a").unwrap(), "2");
}

#[test]
fn only_a_build_drops_its_earlier_files_and_only_unchanged_ones() {
    for (maker, left) in [(Maker::Build, false), (Maker::Extract, true)] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        run(maker, folder, &[("a", "1"), ("sub/b", "1")]).unwrap();
        fs::write(folder.join("mine"), "").unwrap();
        fs::write(folder.join("sub/b"), "edited").unwrap();
        assert_eq!(run(maker, folder, &[("a", "2")]).is_ok(), left);
        fs::write(folder.join("sub/b"), "1").unwrap();
        run(maker, folder, &[("a", "2")]).unwrap();
        assert_eq!([folder.join("sub").exists(), folder.join("mine").exists()], [left, true]);
        run(maker, folder, &[("sub/b", "2")]).unwrap();
    }
}

#[test]
fn a_run_that_stopped_half_way_is_taken_up() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    run(Maker::Build, folder, &[("a", "1"), ("b", "1")]).unwrap();
    // As a kill between two renames leaves it.
    let record = folder.join(Maker::Build.record_name());
    let mut ledger = Ledger::read(&record).unwrap();
    fs::write(folder.join("a"), "2").unwrap();
    let new = sha256(&folder.join("a")).unwrap();
    ledger
        .files
        .extend(["a", "b"].map(|path| WrittenFile { path: path.into(), sha256: new.clone() }));
    ledger.write(&record).unwrap();
    fs::create_dir_all(folder.join(".retrace-unfinished/files/b")).unwrap();

    run(Maker::Build, folder, &[("a", "3"), ("b", "3")]).unwrap();
    assert_eq!(["a", "b"].map(|it| text(folder, it).unwrap()), ["3", "3"]);
    assert_eq!(Ledger::read(&record).unwrap().files.len(), 2);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 3);
}

#[test]
fn a_second_run_is_kept_out_and_an_abandoned_one_leaves_nothing() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("new/out");
    let first = Batch::new(Maker::Extract, &folder).unwrap();
    first.write("a", b"1").unwrap();
    assert!(run(Maker::Extract, &folder, &[]).unwrap_err().message().contains("another run"));
    drop(first);
    assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
}

#[test]
fn nothing_outside_the_folder_is_touched() {
    let parent = tempfile::tempdir().unwrap();
    let (outside, folder) = (parent.path().join("outside"), parent.path().join("out"));
    fs::write(&outside, "1").unwrap();
    fs::create_dir(&folder).unwrap();
    let entry = WrittenFile { path: "../outside".into(), sha256: sha256(&outside).unwrap() };
    Ledger { files: [entry].into() }.write(&folder.join(Maker::Build.record_name())).unwrap();
    run(Maker::Build, &folder, &[]).unwrap();
    assert!(outside.exists());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(parent.path(), folder.join("link")).unwrap();
        assert!(run(Maker::Build, &folder, &[("link/new", "")]).is_err());
        assert!(!parent.path().join("new").exists());
    }
}
