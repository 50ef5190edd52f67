# What names, reads, writes and deletes files.

# Paths
- does: home_folder
  calls: [Path.home, pathlib.Path.home, os.homedir]
- does: special_folder
  calls: [environment.getfolderpath]
- does: join_path
  calls: [os.path.join, os.path.expanduser, os.path.abspath, os.path.realpath, os.path.normpath,
          Path, PurePath, pathlib.Path, pathlib.PurePath, path.join, path.resolve, path.normalize, io.path.combine]
  methods: [joinpath, expanduser, resolve, absolute, as_posix]
  commands: [join-path, resolve-path, realpath, readlink]
- does: expand_variables
  calls: [os.path.expandvars]
- does: list_folder
  calls: [glob, glob.glob, glob.iglob, glob.sync, glob.globSync, fast-glob, fast-glob.*, os.walk, os.listdir, os.scandir,
          fs.readdir, fs.readdirSync, fs.glob, fs.globSync, Deno.readDir, Deno.readDirSync]
  methods: [glob, rglob, iterdir]
  commands: [find, get-childitem, gci]
  in_text: ["find [-~/$.'\"]"]
- does: split_path
  calls: [os.path.dirname, path.dirname]
  methods: [with_name]
  commands: [dirname, basename]
- does: print_paths
  commands: [ls, which]
- does: temporary_file
  calls: [tempfile.NamedTemporaryFile, tempfile.mkstemp, tempfile.mktemp, io.path.gettempfilename]
  commands: [mktemp, new-temporaryfile]
- does: temporary_folder
  calls: [tempfile.mkdtemp, tempfile.TemporaryDirectory, fs.mkdtemp, fs.mkdtempSync, fs.promises.mkdtemp, zx.tmpdir]
- does: change_folder
  calls: [os.chdir, process.chdir, zx.cd]
  commands: [cd, pushd, set-location, push-location]
- does: leave_folder
  commands: [popd, pop-location]

# Reading
- does: open
  calls: [open, io.open, codecs.open, gzip.open, os.open, aiofiles.open, tarfile.open, zipfile.ZipFile, <path>.open,
          fs.createWriteStream]
- does: read
  of: [fs, fs.promises]
  calls: [readFile, readFileSync, createReadStream, openAsBlob]
- does: read
  calls: [Deno.readFile, Deno.readFileSync, Deno.readTextFile, Deno.readTextFileSync, Bun.file, sqlite3.connect,
          sqlite3.Database, better-sqlite3, io.file.readall*]
  methods: [read_text, read_bytes]
- does: archive
  calls: [shutil.make_archive, tar.c, tar.create]
- does: unpack
  calls: [shutil.unpack_archive]
  methods: [extractall]
- does: print_file
  commands: [cat, head, tail, tr, sort, uniq, strings, sqlite3, get-content, gc, import-powershelldatafile, type, less, more]
  in_text: ["cat [-~/$.'\"]"]
- does: select
  commands: [grep, egrep, rg, jq, yq, awk, sed, cut, select-string]
# These name a file, or use a key in it, without giving its contents away.
- does: use_path
  commands: [test, "[", stat, chmod, chown, mkdir, touch, wc, du, file, test-path,
             ssh-keygen, ssh-add, ssh-copy-id, sha256sum, shasum, md5sum, security,
             kubectl, docker, docker-compose, helm, ansible-playbook, vim, vi, nano, code, write-error, exit, return]
  in_text: ["chmod [-+0-7ugoa]"]

# Writing
- does: write
  of: [fs, fs.promises]
  calls: [writeFile, writeFileSync, appendFile, appendFileSync, outputFile, outputFileSync]
- does: write
  calls: [<file>.write*, <file>.add, Deno.writeFile, Deno.writeFileSync, Deno.writeTextFile, Deno.writeTextFileSync,
          Bun.write, io.file.writeall*, io.file.appendall*]
  methods: [write_text, write_bytes]
  commands: [tee, out-file, set-content, add-content]
  in_text: ["tee [-~/$]"]
- does: dump
  calls: [json.dump, yaml.dump, yaml.safe_dump, pickle.dump, marshal.dump, shutil.copyfileobj]
- does: copy
  calls: [shutil.copy, shutil.copy2, shutil.copyfile, shutil.copytree, shutil.copymode, shutil.copystat, shutil.move,
          os.rename, os.replace, os.symlink, os.link]
  commands: [cp, mv, ln, install, ditto, copy-item, move-item]
  in_text: ["cp [-~/$.'\"]", "mv [-~/$]"]
- does: copy
  of: [fs, fs.promises]
  calls: [copyFile, copyFileSync, cp, cpSync, rename, renameSync]
- does: dd
  commands: [dd]
  in_text: [dd if=, dd of=]
- does: archive
  commands: [tar, zip, unzip, 7z, compress-archive, expand-archive]
  in_text: ["{tar,tar *c*f,zip} [-~/$.'\"]"]

# Deleting
- does: delete
  calls: [shutil.rmtree, os.remove, os.unlink, os.truncate, rimraf, rimraf.*, Deno.remove]
  methods: [unlink]
  commands: [rm, rmdir, shred, srm, unlink, truncate, del, rd, remove-item, clear-content]
  in_text: [rm -, shred, "truncate [-~/$]"]
- does: delete
  of: [fs, fs.promises]
  calls: [rm, rmSync, rmdir, rmdirSync, unlink, unlinkSync, remove, removeSync, emptyDir, emptyDirSync]
