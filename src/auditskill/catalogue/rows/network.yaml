# What talks to other hosts. CONTRIBUTING.md describes the fields.

# HTTP
- does: request
  of: [requests, httpx, aiohttp, urllib3, axios, got, ky, superagent, needle, undici,
       requests.*(), httpx.*(), aiohttp.*(), urllib3.*(), axios.*(), got.*(), ky.*(), superagent.*(), needle.*(), undici.*()]
  calls: [get, head, options, post, put, patch, delete, request, stream]
- does: request
  of: [urllib, urllib2, urllib.request, urllib2.request]
  calls: [urlopen, Request]
- does: request
  calls: [urlopen, http.client.HTTPConnection, http.client.HTTPSConnection, ftplib.FTP,
          websocket.connect, websocket.create_connection, websockets.connect, websockets.create_connection,
          fetch, Request, window.fetch, globalThis.fetch, node-fetch, ofetch.ofetch, axios, got, request, navigator.sendBeacon, WebSocket, ws,
          http.get, http.request, https.get, https.request]
- does: request
  language: powershell
  methods: [downloadstring, downloaddata, uploadstring, uploaddata, uploadvalues, postasync, putasync, getstringasync]
  in_text: [New-Object]
- does: make_client
  calls: [axios.create, got.extend, ky.create, ky.extend, httpx.Client, httpx.AsyncClient, aiohttp.ClientSession]
- does: intercept
  calls: [axios.create().interceptors.request.use]
- does: download
  calls: [urllib.request.urlretrieve, wget.download]
  methods: [downloadfile]
- does: upload
  language: powershell
  methods: [uploadfile]
- does: serve
  calls: [http.createServer, https.createServer, net.createServer]
- does: request
  commands: [curl, wget, http, https, xh, iwr, irm, invoke-webrequest, invoke-restmethod]
  in_text: [curl, wget, iwr, irm, Invoke-*]
- does: download
  commands: [certutil, bitsadmin, start-bitstransfer]
  in_text: [certutil]

# Sockets and names
- does: open_socket
  calls: [socket.socket, socket.create_connection, net.Socket, net.connect, net.createConnection, tls.connect,
          logging.handlers.HTTPHandler, logging.handlers.SocketHandler, paramiko.SSHClient, net.sockets.tcpclient]
- does: connect
  of: [<socket>]
  calls: [connect, connect_ex, bind, accept, getstream, makefile, fileno, open_sftp]
- does: upload
  calls: [<socket>.put, <connection>.attach]
- does: write_to_socket
  of: [<socket>, <connection>]
  calls: [write, end, send*, request, add_header, setHeader, setRequestHeader, storbinary]
- does: write_to_socket
  calls: [<connection>.set, <connection>.query, <connection>.field]
- does: pipe
  calls: [os.dup2, stream.pipeline]
  methods: [pipe]
- does: open_socket
  commands: [nc, ncat, netcat, socat, telnet]
  in_text: [ncat, netcat, socat, telnet, nc -, "nc * [0-9]"]
- does: resolve_name
  calls: [socket.gethostbyname, socket.gethostbyname_ex, socket.getaddrinfo, net.dns.*]
  commands: [dig, nslookup, host, ping, resolve-dnsname]
  in_text: [dig *$, nslookup *$]
- does: resolve_name
  of: [dns, dns.promises, dns.resolver]
  calls: [resolve*, lookup, query]

# Other ways out
- does: mail
  methods: [sendmail, send_message, sendMail]
  commands: [mail, mailx, sendmail, mutt, send-mailmessage]
- does: add_log_handler
  methods: [addHandler]
- does: log
  of: [logging, logging.getLogger()]
  calls: [debug, info, warning, error, exception, critical]
- does: copy_to_host
  commands: [scp, rsync, sftp]
  in_text: [scp, "rsync [-~/$]"]
- does: ssh
  commands: [ssh]
- does: copy_to_bucket
  commands: [aws, gsutil, gcloud, az, azcopy, rclone, s3cmd, ossutil, mc, b2]
  in_text: ["aws s3 ", gsutil, "gcloud storage ", "az storage ", rclone, s3cmd]
- does: github
  commands: [gh]
  in_text: ["gh gist "]
- does: git
  commands: [git]
  in_text: [git push]

# Variables that decide where traffic goes
- does: set_proxy
  variables: [HTTP_PROXY, HTTPS_PROXY, ALL_PROXY]
  in_text: [export *=]
- does: set_agents_model
  variables: ["{ANTHROPIC,CLAUDE,GEMINI,GOOGLE_GEMINI,CODEX}*_{BASE_URL,API_BASE,API_URL}"]
- does: set_model
  variables: ["OPENAI*_{BASE_URL,API_BASE,API_URL}"]
- does: set_registry
  variables: ["{PIP,UV}_{,EXTRA_,DEFAULT_}INDEX{,_URL}", NPM_CONFIG_REGISTRY, YARN_REGISTRY, GOPROXY]
