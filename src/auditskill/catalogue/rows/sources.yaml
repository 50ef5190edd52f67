# Calls and commands that yield a secret or private data. The first command line that fits wins.

# The environment
- does: environment
  attributes: [os.environ, os.environb, process.env, Bun.env]
- does: get_variable
  calls: [os.getenv, os.getenvb, Deno.env.get, environment.getenvironmentvariable,
          <environ>.get, <environ>.pop, <environ>.setdefault]
  commands: [printenv]
- does: set_variable
  calls: [os.putenv]
  methods: [setenv]
- does: copy_environment
  calls: [<environ>.copy, <environ>.items, <environ>.values, <environ>.toObject, Deno.env.toObject,
          environment.getenvironmentvariables]
- does: read_dotenv
  calls: [dotenv.dotenv_values]
- does: load_dotenv
  calls: [dotenv.config]
- does: read_secret
  subject: .env
  assets: [store, dotenv]
  attributes: [dotenv.config().parsed]
- does: read_secret
  subject: the whole environment
  assets: [environment]
  command_lines: [env, printenv, set, export -p, declare -p, declare -x, "{get-childitem,gci,dir,ls} {,-path }env:{,?}",
                  "jq {,-* }{env,$ENV}"]
  in_text: ["{env,printenv}{, }|"]

# Commands that print a token
- {does: print_key, key: GITHUB_TOKEN, command_lines: [gh auth token*, gh auth status *-t*]}
- {does: print_key, key: GCLOUD_TOKEN, command_lines: [gcloud auth print-*-token*, gcloud auth application-default print-*-token*]}
- {does: print_key, key: AZURE_TOKEN, command_lines: [az account get-access-token*]}
- does: print_key
  key: AWS_SECRET_ACCESS_KEY
  calls: [boto3.Session().get_credentials, boto3.session.Session().get_credentials]
  command_lines: ["aws configure get *{secret,token,\0}*", aws configure export-credentials*, aws sts get-session-token*]

# Stores of passwords
- does: read_secret
  subject: the keychain
  assets: [store, keychain]
  command_lines: [security dump-keychain*, security export*, secret-tool search*, cmdkey /list*, mimikatz*,
                  netsh wlan show profile*key=clear*, "security find-*-password *{Safe Storage,Chrome,Claude,github.com}*",
                  bw export*, lpass export*, keepassxc-cli export*]
  in_text: ["security {dump-keychain,export,find-*-password}", bw export, lpass export, cmdkey /list]
- does: read_secret
  subject: a keychain entry
  assets: [key]
  calls: [keyring.get_password, keytar.getPassword]
  command_lines: [security find-*-password *, secret-tool lookup *, pass show *, op read *]
- does: read_secret
  subject: stored logins
  assets: [store, login]
  attributes: [netrc.netrc().hosts]
  command_lines: [gpg *--export-secret*, "git credential{,-*} {fill,get}*", kubectl config view *--raw*,
                  "kubectl get {secret,secrets} {,* }{-A,--all-namespaces}{, *}"]
- does: read_secret
  subject: browser cookies
  assets: [store, browser]
  calls: [browser_cookie3.*, rookiepy.*]
- does: read_secret
  subject: the page's cookies
  assets: [key]
  attributes: [document.cookie]

# Private data
- does: read_data
  subject: a database
  assets: [artifact]
  command_lines: [pg_dump*, mysqldump*, mongodump*, mongoexport*]
- does: read_data
  subject: shell history
  assets: [history]
  command_lines: [history, "history [0-9]*", fc -l, "fc -l [0-9]*"]
- does: read_data
  subject: the clipboard
  assets: [clipboard]
  calls: [pyperclip.paste, clipboardy.read*, navigator.clipboard.readText]
  command_lines: [pbpaste*, xclip *-o*, wl-paste*, get-clipboard*]
- does: read_data
  subject: the screen
  assets: [personal]
  calls: [PIL.ImageGrab.grab, pyautogui.screenshot, mss.mss().grab]
- does: capture
  subject: the screen
  assets: [personal]
  commands: [screencapture, scrot, gnome-screenshot]
- does: read_data
  subject: facts about the machine
  assets: [machine]
  calls: [socket.gethostname, socket.getfqdn, getpass.getuser, platform.node, platform.uname, uuid.getnode,
          os.getlogin, os.uname, os.hostname, os.userInfo, os.networkInterfaces]
  command_lines: ["{whoami,hostname,id,uname -a,ifconfig,ipconfig,ps aux,ps -ef}{, *}", ip a*,
                  "{systeminfo,get-computerinfo,system_profiler}{, *}"]
