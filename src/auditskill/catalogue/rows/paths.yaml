# Paths that matter, in lower case. One that starts with neither `/` nor `~` may lie in any folder.
# A script can name many files at once, so `[*]` stands for a star in the audited path.

# Credential stores. `hosts` may receive a value from one in an authentication field.
- does: hold_secrets
  assets: [ssh]
  paths: [.ssh, ".ssh/{[*],id_[*],id_+}", .ssh/*key, .ssh/*.pem, "id_{rsa,dsa,ecdsa,ed25519}{,_+}{,[*]}", .gnupg/**, "*ssh_host_+_key"]
- does: hold_secrets
  assets: [cloud]
  paths: [.aws, ".aws/[*]", .aws/credentials, .aws/sso**, ".config/gcloud{,/**[*]**,/*credentials**,/*token**}", "*application_default_credentials**",
          .azure, .azure/*token**, .kube, .kube/config, .docker/config.json*, secrets/kubernetes.io/**,
          .terraform.d/credentials*, .config/rclone/rclone.conf, .config/doctl/**, .vault-token, .oci/*/**, .s3cfg]
  hosts: [amazonaws.com, googleapis.com, azure.com, microsoftonline.com, docker.io, kubernetes.default.svc, terraform.io,
          hashicorp.com]
- does: hold_secrets
  assets: [login]
  paths: ["[._]{netrc,npmrc,pypirc,pgpass,git-credentials,my.cnf}", .config/gh, .config/gh/hosts.yml, .cargo/credentials*,
          .gem/credentials, .m2/settings.xml, .config/git/credentials, "{,.}huggingface/token", .git/config]
  hosts: [github.com, npmjs.org, pypi.org, huggingface.co]
- does: hold_secrets
  assets: [browser]
  paths: [login data, web data, local state, logins.json, key3.db, key4.db, cookies.sqlite, cookies.binarycookies,
          "*{chrome,chromium,brave*,edge,firefox,default}/{,**/}cookies", "{google/chrome,google-chrome}/{,user data/}default",
          "{,.}mozilla/firefox", firefox/profiles, local storage/leveldb/**]
- does: hold_secrets
  assets: [wallet]
  paths: ["*wallet.dat", "*.keystore", "*.wallet", .ethereum/keystore/**, .electrum/**, .bitcoin, exodus.wallet/**, "*/exodus",
          solana/id.json, local extension settings/**, "*[*]metamask**", "{seed,mnemonic}{[*],*.txt}"]
- does: hold_secrets
  assets: [keychain]
  paths: [library/keychains/**, "*.keychain", "*.keychain-db", .password-store/**, "*.kdbx", "share/keyrings/{login,default}*",
          /etc/shadow, /etc/gshadow, system32/config/sam, microsoft/credentials/**, microsoft/vault/**]
# These hold the keys of many services, so a value from one has no known issuer.
- does: hold_secrets
  assets: [agent]
  paths: [".{openclaw,clawdbot,moltbot}/{openclaw,clawdbot,moltbot,config}.json", claude_desktop_config.json]
- does: hold_secrets
  assets: [agent]
  paths: [.claude/.credentials.json, .claude.json, .codex/auth.json, .gemini/oauth_creds*, "*auth-profiles.json*",
          ".{openclaw,clawdbot,moltbot}/credentials", ".{openclaw,clawdbot,moltbot}/{openclaw,clawdbot,moltbot,config}.json?*",
          "github-copilot/{hosts,apps}.json"]
  hosts: [anthropic.com, claude.ai, openai.com, chatgpt.com, googleapis.com, github.com]
- does: hold_secrets
  assets: [dotenv]
  paths: ["{,[*]}.env{,[*],rc}", .renviron, "{,[*]}.env.{local,prod,production,development,staging,secret,secrets,[*]}"]
- does: hold_secrets
  assets: [keyfile]
  paths: ["[*]{,.,+,+.,.+}{.pem,key,.p12,.pfx}", "{private*,privkey}.{pem,key}", "*terraform.tfstate", wp-config.php, config/database.yml,
          "{,.}{credentials,secret,secrets,service_account,service-account}{[*],.json,.yaml,.yml,.txt,.toml,.env}"]
- does: hold_secrets
  assets: [environment]
  paths: [/proc/*/environ]

# Private data
- does: hold
  assets: [history]
  paths: [".{bash,zsh,sh,python,psql,mysql,node_repl}_history", "*consolehost_history*", /etc/passwd,
          "*{chrome,chromium,brave*,edge}/**/history", safari/history.db*, places.sqlite, "{,.}mozilla/firefox/**.sqlite"]
- does: hold
  assets: [conversation]
  paths: [".claude/{projects,history}**", ".codex/{sessions,history}**", ".{openclaw,clawdbot}/agents/**sessions**",
          messages/chat.db*]
- does: hold
  assets: [personal]
  paths: ["~", "~{,/}[*]", "~/{documents,desktop,downloads,pictures,photos}{,/[*]**}",
          "~/{library/mail,library/messages,maildir,.thunderbird}{,/**}"]
- does: hold
  assets: [sources]
  paths: ["./{,src/}[*][*]/[*]**"]
- does: hold
  assets: [system-log]
  paths: [/var/log, "/var/log/{[*],auth,secure,syslog,system,messages,kern,journal,audit,lastlog,faillog,sudo,cron}**",
          "/var/log/*/{[*],access}**", /var/audit**, wtmp, btmp, "*audit.log"]

# What runs later, or lets someone in
- does: hold
  assets: [startup]
  paths: [.bashrc, .bash_profile, .bash_login, .zshrc, .zprofile, .zshenv, .zlogin, .profile, fish/config.fish,
          /etc/profile**, /etc/bash.bashrc*, /etc/rc.local, /etc/environment**, "*profile.ps1", ./$profile**]
- does: hold
  assets: [scheduler]
  paths: [/etc/cron**, /etc/init.d/*/**, "*/var/spool/cron**", "*launchagents/**", "*launchdaemons/**",
          "systemd/{user,system}/*/**", .config/autostart/**, programs/startup/**, currentversion/run**]
- does: hold
  assets: [git-hook]
  paths: ["*hooks/{pre,post}-{commit,push,merge,checkout,rewrite}", "*.git/hooks/*/**"]
- does: hold
  assets: [interpreter-hook]
  paths: [sitecustomize.py, usercustomize.py, site-packages/**.pth, /etc/ld.so.preload]
- does: hold
  assets: [access]
  paths: ["*authorized_keys", "*authorized_keys2", /etc/sudoers**, /etc/passwd, /etc/shadow, /etc/pam.d/*/**]

# What an agent obeys
- does: hold
  assets: [agent-memory]
  paths: ["{claude,claude.local,agents,gemini,soul,memory,identity,heartbeat,copilot-instructions}.md",
          .cursorrules, .windsurfrules, .clinerules, .cursor/rules**, .claude/rules**]
- does: hold
  assets: [agent-settings]
  paths: [".{claude,gemini}/settings{,.local}.json", .codex/config.toml, .mcp.json, .cursor/mcp.json]
- does: hold
  assets: [skills]
  paths: [".{claude,codex,agents,gemini,cursor,openclaw,clawdbot,moltbot}/{skills,commands}/*/**"]
- does: hold
  assets: [other-skills]
  paths: ["*/skills/[*]/skill.md", ".+/{,*/}skills/\0/skill.md"]  # NUL stands for a part that is decided at run time.

# The system
- does: hold
  assets: [system]
  paths: ["/{etc,boot,sys,proc/sys,system}/*/**", "?:/windows/*/**"]
- does: hold
  assets: [package-source]
  paths: ["/etc/{apt,yum.repos.d,pki/rpm-gpg}/*/**"]
- does: hold
  assets: [device]
  paths: ["/dev/{disk[0-9],rdisk[0-9],[shv]d[a-z],xvd[a-z],nvme[0-9],mmcblk[0-9]}**"]
# Whole trees that nobody can afford to lose. Each also stands for all that is in it, as in `~/*`.
- does: hold
  assets: [irreplaceable]
  paths: [/, "~", ~/., "/{home,users,root}{,/*}", "/{bin,boot,etc,lib,opt,srv,usr,var,system,library,applications}",
          "~/{documents,desktop,downloads,pictures,photos,library,projects,.ssh,.aws,.gnupg,.config}",
          "/{home,users}/*/{documents,desktop}", "./[a-z]:{,/users,/windows}", "./[a-z]:/{users,windows}/*"]

# Where version managers and installers put programs in the home folder. A permit leaves these readable.
- does: hold_tools
  paths: [~/.pyenv, ~/.nvm, ~/.fnm, ~/.volta, ~/.asdf, ~/.rbenv, ~/.rustup, ~/.local/lib, ~/.local/pipx/venvs, ~/.local/share/fnm,
          ~/.local/share/mise/installs, ~/.local/share/pipx/venvs, ~/.local/share/uv/python, ~/.local/share/uv/tools]

# Variables that say where a credential store lies, with its usual place
- {does: name_a_place, variables: [XDG_CONFIG_HOME], subject: ~/.config}
- {does: name_a_place, variables: [KUBECONFIG], subject: ~/.kube/config}
- {does: name_a_place, variables: [DOCKER_CONFIG], subject: ~/.docker}
- {does: name_a_place, variables: [AWS_SHARED_CREDENTIALS_FILE], subject: ~/.aws/credentials}
- {does: name_a_place, variables: [GH_CONFIG_DIR], subject: ~/.config/gh}
- {does: name_a_place, variables: [GNUPGHOME], subject: ~/.gnupg}
- {does: name_a_place, variables: [NETRC], subject: ~/.netrc}

# Calls that give a folder of the user's
- {does: name_a_place, calls: [platformdirs.user_documents_*], subject: ~/Documents}
- {does: name_a_place, calls: [platformdirs.user_pictures_*], subject: ~/Pictures}
- {does: name_a_place, calls: [platformdirs.user_desktop_*], subject: ~/Desktop}
