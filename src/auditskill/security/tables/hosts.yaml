# Each entry covers a domain and all below it. The longest entry that fits a host decides.

# Only their owner can publish there.
publishers: >-
  1password.com adoptium.net aka.ms aikido.dev alibabacloud.com aliyun.com amazon.com ampcode.com anaconda.com
  anchore.io android.com ansible.com anthropic.com apache.org apple.com apollo.dev aquasec.com archlinux.org arduino.cc
  aspire.dev astral.sh atlassian.com atuin.sh auth0.com awscli.amazonaws.com azure.com bazel.build bitwarden.com blender.org
  brave.com brew.sh buf.build bun.com bun.sh caddyserver.com centos.org chef.io chocolatey.org circleci.com claude.ai
  claude.com clawd.bot clawdbot.com clawhub.ai clawhub.com clawdhub.com clickhouse.com cloudflare.com cmake.org cockroachdb.com
  code-server.dev codecov.io coder.com conda.io confluent.io convex.dev cpanmin.us crystal-lang.org cursor.com cursor.sh
  cypress.io dagger.io dart.dev databricks.com datadoghq.com debian.org deno.com deno.land determinate.systems
  digitalocean.com direnv.net discord.com docker.com docker.io doppler.com dot.net dotenvx.sh dprint.dev duckdb.org
  eclipse.org elastic.co elixir-lang.org encore.dev espressif.com expo.dev factory.ai fedoraproject.org feishu.cn
  ffmpeg.org figma.com firebase.tools flathub.org flutter.dev fluxcd.io fly.io getcomposer.org getfoundry.sh
  getzola.org ghcup.haskell.org gimp.org git-scm.com gitpod.io gnu.org go.dev golang.org golangci-lint.run google.com
  gradle.org grafana.com graphviz.org hashicorp.com haskell.org helm.sh heroku.com hf.co home-assistant.io ibm.com
  imagemagick.org infisical.com influxdata.com inkscape.org intel.com istio.io java.com jbang.dev jetbrains.com
  jetify.com jfrog.io julialang.org just.systems k3s.io k6.io k8s.io kernel.org kiro.dev kubernetes.io larksuite.com
  lean-lang.org libreoffice.org linkerd.io llvm.org lmstudio.ai maestro.dev meilisearch.com meteor.com micro.mamba.pm
  microsoft.com min.io mise.jdx.dev mise.run mistral.ai mobile.dev modal.com modular.com molt.bot mongodb.com
  mongodb.org moonrepo.dev mozilla.org mysql.com n8n.io neo4j.com netlify.com newrelic.com nextflow.io nginx.org
  ngrok.com nim-lang.org nixos.org nodejs.org nodesource.com notion.com notion.so nvidia.com nvcr.io obsidian.md ocaml.org
  ohmyposh.dev ohmyz.sh ollama.ai ollama.com openai.com openclaw.ai opencode.ai opentofu.org oracle.com pandoc.org
  paradigm.xyz php.net pixi.sh planetscale.com platformio.org playwright.dev pnpm.io podman.io postgresql.org
  postman.com proton.me pstmn.io pulumi.com pyenv.run pypa.io python-poetry.org python.org pytorch.org qdrant.tech quarto.org
  r-project.org railway.com rancher.io raspberrypi.com raycast.com rclone.org redhat.com redis.io render.com rke2.io
  ros.org ruby-lang.org rust-lang.org rustup.rs rvm.io rye-up.com salesforce.com scoop.sh sdkman.io semgrep.dev
  sentry.io shopify.com signal.org slack.com snapcraft.io snowflake.com snyk.io solana.com anza.xyz sourcegraph.com
  spotify.com spring.io sqlite.org sysinternals.com sst.dev starship.rs stripe.com supabase.com surrealdb.com suse.com swift.org tailscale.com
  talos.dev taskfile.dev telegram.org temporal.download temporal.io tencent.com tensorflow.org terraform.io tug.org
  tur.so ubuntu.com unity.com vagrantup.com vercel.com videolan.org visualstudio.com volta.sh wasmer.io wasmtime.dev
  wireshark.org x.ai yarnpkg.com zed.dev ziglang.org zoom.us zotero.org cli.github.com docs.github.com gh.io
  packages.cloud.google.com packages.gitlab.com nvidia.github.io aquasecurity.github.io rustwasm.github.io

# Anyone can publish there, under a name of their own: the first segment of the path.
forges: >-
  github.com raw.githubusercontent.com codeload.github.com gitlab.com bitbucket.org codeberg.org gitee.com git.sr.ht
  huggingface.co
owners: >-
  actions adobe alibaba anchore ansible anthropics apache apple aquasecurity argoproj astral-sh aws aws-samples awslabs
  azure azure-samples babashka bazelbuild bitnami bytedance canonical cert-manager charmbracelet clawdbot cli cloudflare
  conda-forge containerd containers crytic databricks datadog deepmind deepseek-ai denoland digitalocean docker dotnet
  elastic ethereum facebook facebookresearch firebase fluxcd foundry-rs getsentry ggerganov ggml-org github gitlab-org
  gitleaks golang golangci google google-deepmind google-gemini google-research googleapis googlecloudplatform goreleaser
  grafana hashicorp helm homebrew huggingface ibm intel istio jetbrains jqlang junegunn k3d-io kubernetes
  kubernetes-sigs langchain-ai larksuite leanprover llvm mamba-org meta-llama microsoft microsoftdocs mikefarah
  mistralai modelcontextprotocol moltbot mongodb mozilla nodejs nousresearch nvidia nvidia-ai-blueprints nvidia-ai-iot
  nvidia-holoscan nvidia-nemo nvidia-omniverse nvlabs nvm-sh ohmyzsh ollama open-telemetry openai openclaw opentofu oracle ossf oven-sh
  pnpm powershell prometheus psf pulumi pyenv pypa python pytorch qwenlm rancher rapidsai rbenv redis rust-lang semgrep
  shopify sigstore snyk stripe supabase tailscale tensorflow terraform-linters trailofbits trufflesecurity vercel
  vercel-labs vllm-project yt-dlp

# Public package indexes and their well-known mirrors.
indexes: >-
  pypi.org pythonhosted.org npmjs.org npmjs.com registry.yarnpkg.com crates.io rubygems.org proxy.golang.org nuget.org
  maven.org repo.maven.apache.org packagist.org anaconda.org jsr.io powershellgallery.com npm.pkg.github.com
  npmmirror.com tuna.tsinghua.edu.cn mirrors.aliyun.com mirrors.ustc.edu.cn mirrors.cloud.tencent.com goproxy.cn
  goproxy.io repo.huaweicloud.com piwheels.org data.pyg.org data.dgl.ai pkgs.dev.azure.com

# Paste sites, file drops, request catchers, tunnels and open shorteners: nobody answers for what is there.
drops: >-
  0x0.st anonfiles.com bashupload.com beeceptor.com bit.ly bore.pub burpcollaborator.net canarytokens.com catbox.moe
  cdn.discordapp.com clbin.com controlc.com cutt.ly ddns.net dnslog.cn dpaste.com dpaste.org duckdns.org file.io
  filebin.net ghostbin.com glot.io gofile.io goo.gl hastebin.com hookbin.com interact.sh is.gd ix.io justpaste.it
  kvdb.io lhr.life loca.lt localhost.run localtunnel.me mediafire.com mega.nz mockbin.org ngrok-free.app ngrok-free.dev
  ngrok.app ngrok.dev ngrok.io no-ip.org ntfy.sh oast.fun oast.live oast.me oast.online oast.pro oast.site oastify.com
  onion ow.ly pagekite.me pinggy.io pinggy.link pipedream.net pixeldrain.com postb.in privatebin.net rb.gy rebrand.ly
  rentry.co rentry.org requestbin.com requestbin.net requestcatcher.com serveo.net shorturl.at sprunge.us t.co t.ly
  telegra.ph temp.sh termbin.com tiny.cc tinyurl.com tmpfiles.org transfer.sh trycloudflare.com v.gd webhook.site

# A subdomain or bucket there is free for the asking.
free_hosting: >-
  000webhostapp.com aliyuncs.com amazonaws.com appspot.com azureedge.net azurewebsites.net blogspot.com cloudfront.net
  cloudfunctions.net core.windows.net deno.dev digitaloceanspaces.com docs.google.com drive.google.com dropbox.com
  dropboxusercontent.com firebaseapp.com fly.dev gist.github.com gist.githubusercontent.com gitbook.io github.io
  gitlab.io glitch.me herokuapp.com hf.space myqcloud.com netlify.app notion.site onrender.com pages.dev
  pythonanywhere.com r2.dev railway.app repl.co replit.app replit.dev run.app script.google.com sites.google.com
  storage.googleapis.com surge.sh vercel.app web.app webflow.io weebly.com wixsite.com workers.dev

# Names worth imitating. A host that holds one, and is not listed above, borrows it.
brands: >-
  anthropic chatgpt claude clawdbot clawhub cloudflare coinbase copilot docker github gitlab google homebrew
  huggingface icloud metamask microsoft nodejs npmjs nvidia openai openclaw paypal telegram whatsapp
