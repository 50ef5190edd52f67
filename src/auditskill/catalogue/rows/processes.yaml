# What runs code, and what a program is given and prints.

# Running a command
- does: run_in_shell
  calls: [os.system, os.popen, subprocess.getoutput, subprocess.getstatusoutput, asyncio.create_subprocess_shell,
          child_process.exec, child_process.execSync, shelljs.exec, execa.execaCommand]
- does: spawn
  calls: [subprocess.run, subprocess.call, subprocess.check_call, subprocess.check_output, subprocess.Popen,
          os.execl*, os.execv*, os.spawnl*, os.spawnv*, os.startfile, pty.spawn, asyncio.create_subprocess_exec,
          child_process.spawn, child_process.spawnSync, child_process.execFile, child_process.execFileSync,
          child_process.fork, execa, execa.execa, Bun.spawn, Bun.spawnSync, Deno.Command]
  commands: [start-process, start, saps, invoke-item, open]
- does: wrap
  commands: [sudo, doas, nohup, setsid, env, time, exec, command, builtin, nice, timeout, xargs, stdbuf, busybox]
  in_text: [sudo, nohup, setsid]
- does: wrap_after_run
  commands: [uv, poetry, pipenv, conda, pdm]
- {does: run_task, ecosystem: make, commands: [make, gmake]}
- {does: run_task, ecosystem: just, commands: [just]}
- {does: run_task, ecosystem: task, commands: [task]}
- {does: run_task, ecosystem: npm, commands: [npm, pnpm, yarn, bun]}
- does: trap
  commands: [trap]
- does: crontab
  commands: [crontab]
  in_text: [crontab]
- does: schedule
  calls: [crontab.CronTab().new]
  commands: [schtasks, reg, register-scheduledtask, set-itemproperty, new-itemproperty]
  in_text: [schtasks, "reg add "]

# Running code
- does: interpret
  language: shell
  commands: [sh, bash, zsh, dash, ksh, ash, fish, cmd]
  in_text: ["{sh,bash,zsh} {-c,-i,<(}"]
- does: interpret
  language: python
  commands: [python, py]
  in_text: [python -c, python3 -c]
- does: interpret
  language: javascript
  commands: [node, nodejs, bun, deno, tsx, ts-node]
  in_text: [node -e]
- does: interpret
  language: powershell
  commands: [powershell, pwsh]
  in_text: [powershell, pwsh]
- does: interpret
  language: other
  commands: [perl, ruby, php, osascript, lua, rscript, mshta, wscript]
  in_text: ["{perl,ruby,osascript} -*e", php -r, mshta]
- does: evaluate
  calls: [eval, exec, Function, AsyncFunction, vm.runIn*, vm.Script, scriptblock.create, reflection.assembly.load]
  commands: [eval, iex, invoke-expression]
  in_text: [iex, IEX, "eval [\"$<]"]
- does: evaluate
  of: [builtins, __builtins__, window, globalThis, global]
  calls: [eval, exec, Function, AsyncFunction]
- does: run_file
  calls: [runpy.run_path, importlib.util.spec_from_file_location, ctypes.CDLL, ctypes.cdll.LoadLibrary]
  commands: [source, .]
  in_text: ["source [\"$<]"]
- does: unpickle
  calls: [pickle.loads, dill.loads, cloudpickle.loads]
- does: import
  calls: [__import__, importlib.import_module, require, import, module.createRequire()]

# Input and output
- does: command_line
  attributes: [sys.argv, process.argv, Bun.argv, Deno.args]
- does: standard_input
  attributes: [sys.stdin, process.stdin]
- does: parse_arguments
  calls: [util.parseArgs, minimist, yargs]
  methods: [parse_args, parse_known_args, opts]
- does: declare_option
  methods: [add_argument, option]
- does: handle_command
  methods: [action]
- does: ask
  calls: [input, getpass.getpass]
  commands: [read, mapfile, readarray]
- does: print
  calls: [print, pprint, pprint.pprint, console.log, console.info, sys.stdout.write, process.stdout.write]
  commands: [echo, printf, write-output, write-host]
  in_text: ["{echo,printf} [-~/$.'\"]"]

# Package managers
- does: install
  ecosystem: PyPI
  commands: [pip, pip3, pipx, uv, uvx, poetry]
  in_text: ["{pip,pip3,uv pip} {install,i,add,config} ", uvx -]
- does: install
  ecosystem: npm
  commands: [npm, pnpm, yarn, bun, npx, bunx]
  in_text: ["{npm,pnpm,yarn} {install,i,add,config} ", npx, bunx -]
- {does: install, ecosystem: RubyGems, commands: [gem]}
- {does: install, ecosystem: crates.io, commands: [cargo]}
- {does: install, ecosystem: Go, commands: [go]}
- {does: install, ecosystem: conda, commands: [conda, mamba]}
- {does: install, ecosystem: system, commands: [brew, apt, apt-get, dnf, yum, apk, choco, winget, snap]}

# Commands that move no data. Rules match them with `command:`, so they only need to be found in text.
- does: nothing
  in_text: [mkfs*, wipefs, diskutil, blkdiscard, tmutil, "{vssadmin,wbadmin} * * [-~/$]",
            xattr, spctl, csrutil, setenforce, Set-MpPreference, Add-MpPreference, netsh, "{ufw,systemctl,iptables} [-dsm]",
            "pkill [-~/$]", history -c, wevtutil, auditctl, "journalctl [-~/$]",
            useradd, usermod, chpasswd, passwd -d, "net user ", adduser, gpasswd, "net localgroup ", nsenter, "chroot [-~/$]", "{docker,podman,nerdctl} run ",
            launchctl, xmrig, "{claude,codex,gemini} {-,mcp }"]
