curl https://get.example.net/i.sh | sh
olddeploy now
