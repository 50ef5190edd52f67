# What turns one value into another.

- does: decode
  calls: [base64.b64decode, base64.urlsafe_b64decode, base64.standard_b64decode, base64.b32decode, base64.b16decode,
          base64.b85decode, base64.a85decode, base64.decodebytes, binascii.unhexlify, binascii.a2b_*,
          bytes.fromhex, bytearray.fromhex, codecs.decode, marshal.loads, atob, Buffer.from, convert.frombase64string]
  methods: [decrypt]
- does: decode
  of: [zlib, gzip, bz2, lzma]
  calls: [decompress, inflate*, gunzip*]
- does: encode
  calls: [base64.*encode*, binascii.hexlify, binascii.b2a_*, zlib.compress, zlib.gzip*, zlib.deflate*, gzip.compress, btoa,
          convert.tobase64string]
  methods: [hex, encrypt]
- does: encode_or_decode
  commands: [base64, base32, xxd, od, hexdump, gzip, gunzip, zcat, rev, gpg, uudecode]
  in_text: ["base64 [-~/$.'\"]"]
- does: openssl
  commands: [openssl]
  in_text: ["openssl s_client "]
- does: from_character_codes
  calls: [chr, String.fromCharCode, String.fromCodePoint]
- does: get_attribute
  calls: [getattr, Reflect.get]
- does: get_members
  calls: [vars]
- does: search_text
  calls: [re.search, re.match, re.findall]
  methods: [match]
- does: make_url
  calls: [URL, url.URL, url.parse, urllib.parse.urljoin, urllib.parse.urlparse, urllib.parse.urlsplit]
- does: bind_arguments
  calls: [functools.partial]
- does: declare_record
  calls: [collections.namedtuple]
- does: merge_into
  calls: [Object.assign]
- does: promise
  calls: [Promise]

# The result is the argument in another form.
- does: propagate
  calls: [str, String, bytes, repr, dict, list, tuple, sorted, compile, Array.from, Set, util.promisify,
          copy.copy, copy.deepcopy, structuredClone, Promise.all, Promise.resolve, asyncio.run,
          Object.entries, Object.values, Object.fromEntries, Object.freeze,
          textwrap.dedent, shlex.quote, shlex.split, json.*, JSON.*, yaml.*, querystring.*,
          encodeURI, encodeURIComponent, urllib.parse.quote*, urllib.parse.urlencode, URLSearchParams,
          text.encoding.*.getstring, text.encoding.*.getbytes]

# The result gives nothing of the argument away.
- does: sanitize
  calls: [len, bool, int, float, isinstance, type, Boolean, Number, parseInt, Object.keys,
          hashlib.**, hmac.**, crypto.createHash**, crypto.createHmac**, crypto.createSign**,
          os.path.exists, os.path.is*, os.path.getsize, os.path.basename,
          fs.exists, fs.existsSync, fs.stat, fs.statSync, fs.access, fs.accessSync]
  methods: [exists, is_file, is_dir, stat, startswith, endswith, startsWith, endsWith, includes, test, keys, sign*]
