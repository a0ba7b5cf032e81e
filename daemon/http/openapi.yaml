openapi: 3.1.0
info:
  title: storycast
  version: "1"
  summary: Watch, steer and examine an endless illustrated, spoken story.
  description: |
    With no `http.token`, every route is open. With one, *operate* routes need it, and *watch*
    routes need it or the watch key if `http.public_watch` is false.

    Every GET but `live.mp4` also answers HEAD. Any route may answer 403 for a foreign `Host` on
    loopback, and 429 past a rate limit. Later releases may add fields to any object.
servers:
  - {url: .., description: The daemon that serves this file}
tags:
  - {name: open, description: Never needs the token}
  - {name: watch, description: Needs the token if `http.public_watch` is false}
  - {name: operate, description: Needs the token once `http.token` is set}
paths:
  /:
    get:
      operationId: page
      summary: The player and the console
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: The page, content: {text/html: {}}}
        "401": {description: "The same page, which asks for the token", content: {text/html: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /static/{file}:
    get:
      operationId: pageFile
      summary: A script, style sheet, icon or font of the page
      tags: [open]
      parameters:
        - {name: file, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The file
          content: {text/javascript: {}, text/css: {}, image/svg+xml: {}, font/ttf: {}}
        "304": {description: It still has the `ETag` of `If-None-Match`}
        default: {$ref: "#/components/responses/Refusal"}
  /api/openapi.yaml:
    get:
      operationId: openapiYaml
      summary: This file
      tags: [open]
      responses:
        "200": {description: As YAML, content: {application/yaml: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/openapi.json:
    get:
      operationId: openapiJson
      summary: This file as JSON
      tags: [open]
      responses:
        "200": {description: As JSON, content: {application/json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /healthz:
    get:
      operationId: healthz
      summary: Whether every playout clock advances; 503 if not
      tags: [open]
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        default: {$ref: "#/components/responses/Refusal"}
  /readyz:
    get:
      operationId: readyz
      summary: Whether it is on air; 503 while starting, or degraded with nothing to play
      tags: [open]
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/access:
    get:
      operationId: access
      summary: What this request may do
      tags: [open]
      security: [{}, {token: []}]
      responses:
        "200":
          description: Its rights
          content: {application/json: {schema: {$ref: "#/components/schemas/Access"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: In the text format, content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/status:
    get:
      operationId: status
      summary: The state of the daemon, its models and its channels
      description: >-
        For a request that lacks the token, and for a page of another site, `pid`, `model`,
        `detail` (but for a download's progress), `runtime`, `tuning`, `choice`, `outputs` and
        `warnings` are empty.
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200":
          description: The status
          content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/incidents:
    get:
      operationId: incidents
      summary: What broke, and how it was repaired
      tags: [operate]
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/last"
      responses:
        "200":
          description: Up to 500, oldest first
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Incident"}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/incidents/{id}/rejected:
    get:
      operationId: rejectedOutput
      summary: The output that a check refused; 404 if there was none, or it is no longer kept
      tags: [operate]
      security: [{token: []}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: Of the type in the incident's `rejected`. It has not been moderated.
          content: {text/plain: {}, image/jpeg: {}, audio/wav: {}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/trends:
    get:
      operationId: trends
      summary: The course of the buffers and stage times since the daemon started
      tags: [operate]
      security: [{token: []}]
      parameters:
        - {name: span, in: query, schema: {enum: [10m, 2h, 24h, 7d], default: 10m}}
      responses:
        "200":
          description: The span in 120 steps
          content: {application/json: {schema: {$ref: "#/components/schemas/Trend"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/edits:
    get:
      operationId: edits
      summary: The editable settings of every channel, and which are edited
      tags: [operate]
      security: [{token: []}]
      responses:
        "200": {$ref: "#/components/responses/EditorState"}
        default: {$ref: "#/components/responses/Refusal"}
    patch:
      operationId: edit
      summary: Add, change or remove channels; 409 if `revision` is not the newest
      tags: [operate]
      security: [{token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Change"}}}
      responses:
        "200": {$ref: "#/components/responses/EditorState"}
        "422": {$ref: "#/components/responses/Misfit"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/edits/undo:
    post:
      operationId: undo
      summary: Take back the last change
      tags: [operate]
      security: [{token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Revision"}}}
      responses:
        "200": {$ref: "#/components/responses/EditorState"}
        "422": {$ref: "#/components/responses/Misfit"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/edits/redo:
    post:
      operationId: redo
      summary: Make the change again that was last undone
      tags: [operate]
      security: [{token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Revision"}}}
      responses:
        "200": {$ref: "#/components/responses/EditorState"}
        "422": {$ref: "#/components/responses/Misfit"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/edits/preview:
    post:
      operationId: preview
      summary: Text, picture and voice from settings that are not saved; 429 during another
      tags: [operate]
      security: [{token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Trial"}}}
      responses:
        "200":
          description: As much as was done within 240 s
          content: {application/json: {schema: {$ref: "#/components/schemas/Sample"}}}
        "422": {$ref: "#/components/responses/Misfit"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/edits/uploads:
    post:
      operationId: upload
      summary: Check and keep a picture, a character card or a book
      tags: [operate]
      security: [{token: []}]
      parameters:
        - {name: kind, in: query, required: true, schema: {enum: [picture, card, book]}}
        - name: label
          in: query
          description: The file's own name, which tells a book's format
          schema: {type: string}
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses:
        "200":
          description: It is kept
          content: {application/json: {schema: {$ref: "#/components/schemas/Upload"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/edits/uploads/{name}:
    get:
      operationId: uploadedPicture
      summary: A small copy of an uploaded picture
      tags: [operate]
      security: [{token: []}]
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200": {description: At most 192 pixels wide and high, content: {image/png: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/edits/config-picture:
    get:
      operationId: configPicture
      summary: A small copy of a logo, or of a character's picture, that the config file names
      tags: [operate]
      security: [{token: []}]
      parameters:
        - {name: channel, in: query, required: true, schema: {type: string}}
        - {name: character, in: query, schema: {type: string}}
      responses:
        "200": {description: At most 192 pixels wide and high, content: {image/png: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/edits/config.yaml:
    get:
      operationId: exportConfig
      summary: The whole config with its edits, and with variables in place of secrets
      tags: [operate]
      security: [{token: []}]
      responses:
        "200": {description: A config file, content: {application/yaml: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/drills:
    get:
      operationId: drills
      summary: Whether drills are allowed, and which apply
      tags: [operate]
      security: [{token: []}]
      responses:
        "200":
          description: The drills of each model
          content: {application/json: {schema: {$ref: "#/components/schemas/Drills"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/command:
    parameters:
      - $ref: "#/components/parameters/channel"
    post:
      operationId: command
      summary: Carry out a command
      description: >-
        `suggest` needs no token if `http.public_suggest` is true, and `vote` none if
        `http.public_watch` is. A page of another site gets 403. The body may have 8 KiB.
      tags: [operate]
      security: [{token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Command"}}}
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/suggestions:
    parameters:
      - $ref: "#/components/parameters/channel"
    get:
      operationId: suggestions
      summary: The suggestions that wait for `approve` or `reject`
      tags: [operate]
      security: [{token: []}]
      responses:
        "200":
          description: Oldest first. The text is a stranger's, as it was typed.
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  properties: {id: {type: string}, text: {type: string}, from: {type: string}}
                  required: [id, text, from]
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/buffer:
    parameters:
      - $ref: "#/components/parameters/channel"
    get:
      operationId: buffer
      summary: The passages that are written and have not aired
      tags: [operate]
      security: [{token: []}]
      responses:
        "200":
          description: In the order in which they will air
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/BufferedPassage"}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/buffer/{number}.jpg:
    parameters:
      - $ref: "#/components/parameters/channel"
      - $ref: "#/components/parameters/number"
    get:
      operationId: bufferedPicture
      summary: The picture of the passage in the buffer that has this `id`
      tags: [operate]
      security: [{token: []}]
      responses:
        "200": {description: The picture, content: {image/jpeg: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/dumps:
    parameters:
      - $ref: "#/components/parameters/channel"
    get:
      operationId: dumps
      summary: The log of what `dump` has removed
      tags: [operate]
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/last"
      responses:
        "200":
          description: Up to 100, oldest first
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/DumpReport"}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/stories:
    parameters:
      - $ref: "#/components/parameters/channel"
    get:
      operationId: stories
      summary: The stories that have aired
      tags: [operate]
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/last"
        - name: before
          in: query
          description: Only those with a lower number
          schema: {type: integer, minimum: 0}
      responses:
        "200":
          description: The last 100 at most, oldest first
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Story"}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/stories/{number}.html:
    parameters:
      - $ref: "#/components/parameters/channel"
      - $ref: "#/components/parameters/number"
    get:
      operationId: book
      summary: A story as an illustrated book
      tags: [operate]
      security: [{token: []}]
      responses:
        "200": {description: One file that needs nothing else, content: {text/html: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/recent:
    parameters:
      - $ref: "#/components/parameters/channel"
    get:
      operationId: recent
      summary: The last segments that aired
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200":
          description: Up to 50, oldest first
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/SegmentReport"}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/media/{seq}.jpg:
    parameters:
      - $ref: "#/components/parameters/channel"
      - $ref: "#/components/parameters/seq"
    get:
      operationId: picture
      summary: The picture on screen when a segment began
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: The picture, content: {image/jpeg: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/media/{seq}.ogg:
    parameters:
      - $ref: "#/components/parameters/channel"
      - $ref: "#/components/parameters/seq"
    get:
      operationId: speech
      summary: A segment's speech
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: Opus, content: {audio/ogg: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/whep:
    parameters:
      - $ref: "#/components/parameters/channel"
    options:
      operationId: whepOptions
      summary: The preflight; for one who may watch, `Link` names the ICE servers
      tags: [open]
      responses:
        "200": {description: "With `Accept-Post: application/sdp`"}
        default: {$ref: "#/components/responses/Refusal"}
    get:
      operationId: whepProbe
      summary: Whether this is a WHEP endpoint
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: An empty body, content: {application/sdp: {}}}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: whepJoin
      summary: Trade an SDP offer of up to 32 KiB for an answer; 503 if all places are taken
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      requestBody: {required: true, content: {application/sdp: {}}}
      responses:
        "201":
          description: The answer
          headers:
            Location: {description: The session, required: true, schema: {type: string}}
            Link: {description: An ICE server, schema: {type: string}}
          content: {application/sdp: {}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/whep/{session}:
    parameters:
      - $ref: "#/components/parameters/channel"
      - name: session
        in: path
        required: true
        description: From `Location`. It cannot be guessed, so it stands in for the token.
        schema: {type: string}
    options:
      operationId: whepSessionOptions
      summary: The preflight
      tags: [open]
      responses:
        "200": {description: An empty body}
        default: {$ref: "#/components/responses/Refusal"}
    get:
      operationId: whepSession
      summary: Whether the session goes on
      tags: [open]
      responses:
        "204": {description: It does}
        default: {$ref: "#/components/responses/Refusal"}
    patch:
      operationId: whepTrickle
      summary: Add ICE candidates; 422 for an ICE restart
      tags: [open]
      requestBody: {required: true, content: {application/trickle-ice-sdpfrag: {}}}
      responses:
        "204": {description: They are taken}
        default: {$ref: "#/components/responses/Refusal"}
    delete:
      operationId: whepLeave
      summary: End the session
      tags: [open]
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/live.mp4:
    parameters:
      - $ref: "#/components/parameters/channel"
    get:
      operationId: liveMp4
      summary: The stream as endless fragmented MP4; it takes a viewer's place
      parameters:
        - name: until_dump
          in: query
          description: If present, the stream ends when a dump cuts the story on air
          schema: {type: string}
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: H.264 and Opus, content: {video/mp4: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/audio.mp3:
    parameters:
      - $ref: "#/components/parameters/channel"
    get:
      operationId: liveMp3
      summary: The sound as endless MP3; it takes a viewer's place
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: MP3, content: {audio/mpeg: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/live.ts:
    parameters:
      - $ref: "#/components/parameters/channel"
    get:
      operationId: liveTs
      summary: The stream as endless MPEG-TS; it takes a viewer's place
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: H.264 and AAC, content: {video/mp2t: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/links:
    get:
      operationId: links
      summary: The addresses to give to other apps
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200":
          description: With the watch key, if the stream is private
          content: {application/json: {schema: {$ref: "#/components/schemas/Links"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /playlist.m3u:
    get:
      operationId: playlist
      summary: Every channel, for TV apps
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: Extended M3U, content: {audio/x-mpegurl: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /guide.xml:
    get:
      operationId: guide
      summary: What is on, today and for the next seven days
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: XMLTV, content: {application/xml: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/logo.png:
    parameters:
      - $ref: "#/components/parameters/channel"
    get:
      operationId: logo
      summary: The channel's logo; 404 if it has none
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: At most 1024 pixels a side, content: {image/png: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/cover.jpg:
    parameters:
      - $ref: "#/components/parameters/channel"
    get:
      operationId: cover
      summary: The channel's title and logo on a square
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: 1400 pixels a side, content: {image/jpeg: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/feed.xml:
    parameters:
      - $ref: "#/components/parameters/channel"
    get:
      operationId: podcast
      summary: The finished stories whose speech is kept; 404 if `http.podcast` is false
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: RSS 2.0, content: {application/rss+xml: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/episodes/{number}.mp3:
    parameters:
      - $ref: "#/components/parameters/channel"
      - $ref: "#/components/parameters/number"
    get:
      operationId: episode
      summary: A story that the podcast lists
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: All of it, content: {audio/mpeg: {}}}
        "206": {description: The one `Range` that was asked for, content: {audio/mpeg: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/episodes/{number}.jpg:
    parameters:
      - $ref: "#/components/parameters/channel"
      - $ref: "#/components/parameters/number"
    get:
      operationId: episodePicture
      summary: The first picture of a story that the podcast lists
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: As it aired, content: {image/jpeg: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/hls/index.m3u8:
    parameters:
      - $ref: "#/components/parameters/channel"
    get:
      operationId: hlsPlaylist
      summary: The HLS playlist; 404 unless the channel has the output `hls://`
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: A rolling window, content: {application/vnd.apple.mpegurl: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /{channel}/hls/{number}.ts:
    parameters:
      - $ref: "#/components/parameters/channel"
      - $ref: "#/components/parameters/number"
    get:
      operationId: hlsSegment
      summary: An HLS segment that the playlist names
      tags: [watch]
      security: [{}, {token: []}, {key: []}]
      responses:
        "200": {description: MPEG-TS, content: {video/mp2t: {}}}
        default: {$ref: "#/components/responses/Refusal"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: The config's `http.token`}
    key: {type: apiKey, in: query, name: key, description: The watch key of a private stream}
  parameters:
    channel: {name: channel, in: path, required: true, schema: {type: string}, example: main}
    number: {name: number, in: path, required: true, schema: {type: integer, minimum: 0}}
    seq:
      name: seq
      in: path
      required: true
      description: A segment that `recent` no longer lists is archive, and needs the token.
      schema: {type: integer, minimum: 0}
    last:
      name: last
      in: query
      description: Only so many of the newest
      schema: {type: integer, minimum: 0}
  responses:
    Ok:
      description: Done
      content:
        application/json:
          schema: {type: object, required: [ok], properties: {ok: {const: true}}}
    EditorState:
      description: The state of the channels and their edits
      content: {application/json: {schema: {$ref: "#/components/schemas/EditorState"}}}
    Misfit:
      description: Nothing was changed. Each problem names its key.
      content:
        application/json:
          schema:
            type: object
            required: [ok, error, problems]
            properties:
              ok: {const: false}
              error: {type: string}
              problems: {type: array, items: {$ref: "#/components/schemas/KeyProblem"}}
    Refusal:
      description: A 4xx or 5xx status. 429 and 503 come with `Retry-After`.
      content:
        application/json:
          schema:
            type: object
            required: [ok, error]
            properties:
              ok: {const: false}
              error: {type: string, description: "For people: what failed, and what to do"}
  # `python -m tests.http.schemas` writes the rest from the classes in the source.
  schemas:
    Access:
      description: What a request may do.
      properties:
        watch: {type: boolean}
        suggest: {type: boolean}
        operate: {type: boolean}
      required: [watch, suggest, operate]
      title: Access
      type: object
    BufferedPassage:
      description: Text that is written and has not aired.
      properties:
        id: {description: For its picture. It is not the `seq` that it will air under., type: integer}
        story: {type: integer}
        title: {type: string}
        text: {type: string}
        scene: {description: What its picture is to show., type: string}
        duration_s: {description: 'An estimate, until it is spoken.', type: number}
        has_picture: {type: boolean}
      required: [id, story, title, text, scene, duration_s, has_picture]
      title: BufferedPassage
      type: object
    ChannelLinks:
      properties:
        title: {type: string}
        video: {type: string}
        audio: {type: string}
        podcast:
          anyOf:
          - {type: string}
          - {type: 'null'}
      required: [title, video, audio, podcast]
      title: ChannelLinks
      type: object
    ChannelStatus:
      properties:
        buffer_s: {type: number}
        segments_aired: {type: integer}
        dead_air_s: {type: number}
        viewers: {type: integer}
        paused: {type: boolean}
        title: {type: string}
        text: {description: Of the segment on air., type: string}
        outputs:
          items: {$ref: '#/components/schemas/OutputStatus'}
          type: array
        economy:
          description: What the channel has given up because the machine is too slow.
          enum: [full, no_motion, fewer_pictures]
          type: string
        rerun: {description: A rerun is on air. `buffer_s` counts live story alone., type: boolean}
        rerun_s: {description: Time spent on reruns., type: number}
        reserve_s: {description: How much there is to rerun., type: number}
        unspoken: {description: The segment on air has captions but no voice., type: boolean}
        segments_unspoken: {type: integer}
        approval: {description: Suggestions are held until they are approved., type: boolean}
        suggestions_held: {type: integer}
        story:
          anyOf:
          - {type: integer}
          - {type: 'null'}
          description: The number of the story on air.
        dumps: {description: How many stories were dumped since the start., type: integer}
        votes: {description: The channel holds polls., type: boolean}
        poll:
          anyOf:
          - {$ref: '#/components/schemas/PollStatus'}
          - {type: 'null'}
          description: The one that is open, or has just closed.
        resting: {description: 'The channel is on demand and nobody is there, so it holds its
            place.', type: boolean}
        show:
          anyOf:
          - {type: string}
          - {type: 'null'}
          description: The name of the show on air, `off`, or null for the channel's own stories.
        show_title: {description: Empty for `off` and for the channel's own stories., type: string}
        shows:
          items: {$ref: '#/components/schemas/ShowStatus'}
          type: array
        next_slot:
          anyOf:
          - {$ref: '#/components/schemas/NextSlot'}
          - {type: 'null'}
          description: Null if the schedule never changes the show.
        quiet: {description: 'A card is on air as planned: the channel is off, or waits for its
            next show.', type: boolean}
        stories_to_play: {description: 'What is left of a `play` command, counting the story on
            air.', type: integer}
        channel_title: {description: 'The channel''s `title`, or else its name.', type: string}
        logo_url:
          anyOf:
          - {type: string}
          - {type: 'null'}
          description: Of its `logo`, as a PNG. It changes when the logo does.
        idle: {description: 'No segment is under way, not even a paused one.', type: boolean}
      required: [buffer_s, segments_aired, dead_air_s, viewers, paused, title, text, outputs,
        economy, rerun, rerun_s, reserve_s, unspoken, segments_unspoken, approval, suggestions_held,
        story, dumps, votes, poll, resting, show, show_title, shows, next_slot, quiet, stories_to_play,
        channel_title, logo_url, idle]
      title: ChannelStatus
      type: object
    Drills:
      properties:
        enabled: {description: The config's `drills`., type: boolean}
        faults:
          additionalProperties:
            items: {type: string}
            type: array
          description: Those that apply to the backend that each model runs now.
          propertyNames:
            enum: [text, image, speech, moderation, rating]
          type: object
      required: [enabled, faults]
      title: Drills
      type: object
    DumpReport:
      description: What one `dump` removed.
      properties:
        story: {type: integer}
        title: {type: string}
        at: {type: string}
        by: {type: string}
        passages:
          items: {$ref: '#/components/schemas/DumpedPassage'}
          type: array
        left_out: {description: How many earlier passages the log had no room for., type: integer}
      required: [story, title, at, by, passages, left_out]
      title: DumpReport
      type: object
    DumpedPassage:
      properties:
        story: {type: integer}
        text: {type: string}
        scene: {type: string}
        aired_at:
          anyOf:
          - {type: string}
          - {type: 'null'}
          description: Null if it was still in the buffer.
      required: [story, text, scene, aired_at]
      title: DumpedPassage
      type: object
    EditedChannel:
      properties:
        settings: {additionalProperties: true, description: 'Every key of a `ChannelForm`, as
            it is in force.', type: object}
        file:
          anyOf:
          - {additionalProperties: true, type: object}
          - {type: 'null'}
          description: The same without edits. Null for a channel that the config file lacks.
      required: [settings, file]
      title: EditedChannel
      type: object
    EditorState:
      properties:
        revision: {type: string}
        rule: {description: 'For people: which wins.', type: string}
        timezone:
          anyOf:
          - {type: string}
          - {type: 'null'}
        machine_time: {description: The zone and the offset that hold with no `timezone`., type: string}
        channels:
          additionalProperties: {$ref: '#/components/schemas/EditedChannel'}
          type: object
        defaults: {additionalProperties: true, description: The settings of a new channel., type: object}
        edited:
          description: The keys of the edits in force. `channels.NAME` is one that was added or
            removed.
          items: {type: string}
          type: array
        pinned:
          description: The keys that `--set` decides.
          items: {type: string}
          type: array
        clashes:
          description: The edits that are kept but not in force, each with the reason.
          items: {$ref: '#/components/schemas/KeyProblem'}
          type: array
        trouble: {description: Why the stored edits cannot be read., type: string}
        voices:
          items: {type: string}
          type: array
        labels:
          additionalProperties: {type: string}
          description: What the uploads in use were called.
          type: object
        upload_bytes:
          additionalProperties: {type: integer}
          description: The limit for each kind.
          type: object
        undo:
          anyOf:
          - {type: string}
          - {type: 'null'}
          description: 'For people: what undo would take back.'
        redo:
          anyOf:
          - {type: string}
          - {type: 'null'}
      required: [revision, rule, timezone, machine_time, channels, defaults, edited, pinned, clashes,
        trouble, voices, labels, upload_bytes, undo, redo]
      title: EditorState
      type: object
    Incident:
      properties:
        id: {type: string}
        at: {type: string}
        model:
          enum: [text, image, speech, moderation, rating]
          type: string
        backend: {type: string}
        fault: {type: string}
        detail: {type: string}
        input: {description: The input that failed; empty if the model was idle., type: string}
        remedy: {description: The last one tried., type: string}
        remedies:
          description: All that were tried, in order.
          items: {type: string}
          type: array
        repair_s:
          anyOf:
          - {type: number}
          - {type: 'null'}
        rejected: {description: 'The media type of the output that was refused, if one was kept.',
          type: string}
        interrupted: {description: The daemon stopped before the repair was done., type: boolean}
      required: [id, at, model, backend, fault, detail, input, remedy, remedies, repair_s, rejected,
        interrupted]
      title: Incident
      type: object
    IncidentMark:
      properties:
        at: {type: string}
        model:
          enum: [text, image, speech, moderation, rating]
          type: string
      required: [at, model]
      title: IncidentMark
      type: object
    KeyProblem:
      properties:
        key: {description: 'Dotted, such as `channels.main.cast.0.name`.', type: string}
        message: {type: string}
      required: [key, message]
      title: KeyProblem
      type: object
    Links:
      description: The addresses to give to other apps. On a private stream they carry the watch
        key.
      properties:
        playlist: {type: string}
        guide: {type: string}
        channels:
          additionalProperties: {$ref: '#/components/schemas/ChannelLinks'}
          type: object
      required: [playlist, guide, channels]
      title: Links
      type: object
    ModelStatus:
      properties:
        state:
          enum: [loading, healthy, rebuilding, fallback, down, resting]
          type: string
        backend: {type: string}
        pid:
          anyOf:
          - {type: integer}
          - {type: 'null'}
        rebuilds: {type: integer}
        model:
          anyOf:
          - {type: string}
          - {type: 'null'}
        detail: {description: 'For people: progress while loading; otherwise what is wrong and
            what to do.', type: string}
        runtime: {description: 'What runs a local model, such as `onnxruntime int8`.', type: string}
        tuning: {description: 'For people: the conversion''s progress, or why the tuned model
            is not in use.', type: string}
        replicas: {type: integer}
        replicas_ready: {type: integer}
        choice: {description: 'For people: what `model: auto` has chosen, and why.', type: string}
      required: [state, backend, pid, rebuilds, model, detail, runtime, tuning, replicas, replicas_ready,
        choice]
      title: ModelStatus
      type: object
    NextSlot:
      description: The schedule's next change.
      properties:
        at: {description: With the offset of the configured time zone., type: string}
        show:
          anyOf:
          - {type: string}
          - {type: 'null'}
          description: A show's name, `off`, or null for the channel's own stories.
        title: {description: The show's. Empty for the other two., type: string}
      required: [at, show, title]
      title: NextSlot
      type: object
    OutputStatus:
      properties:
        name: {description: 'The destination, without its secrets.', type: string}
        state:
          enum: [connecting, live, retrying, stopped, resting]
          type: string
        detail: {type: string}
      required: [name, state, detail]
      title: OutputStatus
      type: object
    PollOption:
      properties:
        option: {description: Counted from 1., type: integer}
        text: {type: string}
        votes: {type: integer}
      required: [option, text, votes]
      title: PollOption
      type: object
    PollStatus:
      properties:
        id: {type: string}
        question: {type: string}
        options:
          items: {$ref: '#/components/schemas/PollOption'}
          type: array
        left_s: {description: 'It stands still in a pause, and falls with a skip.', type: integer}
        winner:
          anyOf:
          - {type: integer}
          - {type: 'null'}
          description: The option that the story takes. Null while the poll is open.
        url: {description: 'Of the page to vote on, as in the QR code.', type: string}
      required: [id, question, options, left_s, winner, url]
      title: PollStatus
      type: object
    Sample:
      properties:
        title: {type: string}
        text: {type: string}
        picture:
          anyOf:
          - {type: string}
          - {type: 'null'}
          description: A JPEG file, in base64.
        sound:
          anyOf:
          - {type: string}
          - {type: 'null'}
          description: A WAV file, in base64.
        notes:
          description: 'For people: why a part is missing.'
          items: {type: string}
          type: array
      title: Sample
      type: object
      required: [title, text, picture, sound, notes]
    SegmentReport:
      description: A segment that has aired.
      properties:
        channel: {type: string}
        seq: {type: integer}
        text: {type: string}
        duration_s: {type: number}
        aired_at: {type: string}
        image_url:
          anyOf:
          - {type: string}
          - {type: 'null'}
        audio_url: {type: string}
        image_backend:
          anyOf:
          - {type: string}
          - {type: 'null'}
        story: {type: integer}
        title: {type: string}
        rerun: {description: 'It has aired before, under an earlier `seq`.', type: boolean}
        unspoken: {description: 'No voice could be had, so it has captions alone.', type: boolean}
      required: [channel, seq, text, duration_s, aired_at, image_url, audio_url, image_backend,
        story, title, rerun, unspoken]
      title: SegmentReport
      type: object
    ShowStatus:
      properties:
        name: {description: As `play` takes it., type: string}
        title: {type: string}
        ready: {description: 'It is on air, or its opening has been made, so that it can start
            at once.', type: boolean}
      required: [name, title, ready]
      title: ShowStatus
      type: object
    Status:
      properties:
        state:
          enum: [starting, on_air, degraded]
          type: string
        models:
          additionalProperties: {$ref: '#/components/schemas/ModelStatus'}
          propertyNames:
            enum: [text, image, speech, moderation, rating]
          type: object
        channels:
          additionalProperties: {$ref: '#/components/schemas/ChannelStatus'}
          type: object
        warnings:
          description: Trouble outside the models, such as a full disk or a broker that is down.
          items: {type: string}
          type: array
      required: [state, models, channels, warnings]
      title: Status
      type: object
    Story:
      description: A story, as far as it has aired.
      properties:
        number: {type: integer}
        title: {type: string}
        finished: {type: boolean}
        last_seq: {type: integer}
        aired_at: {description: Of its last segment., type: string}
      required: [number, title, finished, last_seq, aired_at]
      title: Story
      type: object
    Trend:
      description: Each list has one value for each step, oldest first; null where nothing was
        measured.
      properties:
        at: {description: When the last step was read., type: string}
        step_s: {type: integer}
        buffer_s:
          additionalProperties:
            items:
              anyOf:
              - {type: number}
              - {type: 'null'}
            type: array
          description: Each channel's lowest buffer in the step.
          type: object
        stage_s:
          additionalProperties:
            items:
              anyOf:
              - {type: number}
              - {type: 'null'}
            type: array
          description: Each model's slowest job in the step.
          propertyNames:
            enum: [text, image, speech, moderation, rating]
          type: object
        dead_air_s:
          additionalProperties:
            items:
              anyOf:
              - {type: number}
              - {type: 'null'}
            type: array
          description: How much of the step was dead air, for the channels that have had any.
          type: object
        rerun_s:
          additionalProperties:
            items:
              anyOf:
              - {type: number}
              - {type: 'null'}
            type: array
          description: Likewise for reruns.
          type: object
        outage_s:
          description: For how much of the step the daemon was not running.
          items:
            anyOf:
            - {type: number}
            - {type: 'null'}
          type: array
        week_dead_air_s:
          additionalProperties: {type: number}
          description: The dead air of the last seven days, whatever the span.
          type: object
        incidents:
          description: All that are kept of those in the span.
          items: {$ref: '#/components/schemas/IncidentMark'}
          type: array
      required: [at, step_s, buffer_s, stage_s, dead_air_s, rerun_s, outage_s, week_dead_air_s,
        incidents]
      title: Trend
      type: object
    Upload:
      properties:
        name: {description: 'What to give as a `logo`, `picture`, `card` or `read`.', type: string}
        label: {description: What the file was called., type: string}
        character: {description: A card's name., type: string}
        who: {description: What a card says of them., type: string}
      required: [name, label, character, who]
      title: Upload
      type: object
    Change:
      additionalProperties: false
      description: It is applied whole or not at all.
      properties:
        revision: {description: 'The one that this request is based on. If there is a newer one,
            it is refused with 409.', type: string}
        timezone:
          anyOf:
          - {type: string}
          - {type: 'null'}
        channels:
          additionalProperties:
            anyOf:
            - {$ref: '#/components/schemas/ChannelForm'}
            - {type: 'null'}
          description: A new name adds a channel, and `null` removes one.
          maxProperties: 256
          type: object
        forget:
          description: The edits of these keys, and of all keys below them, are dropped first.
          items: {type: string}
          maxItems: 256
          type: array
      required: [revision]
      title: Change
      type: object
    ChannelForm:
      additionalProperties: false
      description: A key that is left out stays as it is.
      properties:
        title:
          anyOf:
          - {type: string}
          - {type: 'null'}
        premise: {type: string}
        read:
          anyOf:
          - {type: string}
          - {type: 'null'}
        language: {type: string}
        rating:
          enum: [children, general, mature]
          type: string
        gentle: {type: boolean}
        style: {type: string}
        cast:
          items: {$ref: '#/components/schemas/CharacterForm'}
          type: array
        voice:
          anyOf:
          - {type: string}
          - {type: 'null'}
        character_voices: {type: boolean}
        speed: {type: number}
        pronounce:
          additionalProperties: {type: string}
          type: object
        logo:
          anyOf:
          - {type: string}
          - {type: 'null'}
        on_demand: {type: boolean}
        shows:
          additionalProperties:
            anyOf:
            - {$ref: '#/components/schemas/ShowForm'}
            - {type: 'null'}
          description: A show that is left out stays as it is, and `null` removes one.
          type: object
        schedule:
          items: {$ref: '#/components/schemas/EntryForm'}
          type: array
      title: ChannelForm
      type: object
    CharacterForm:
      additionalProperties: false
      properties:
        name: {default: '', type: string}
        who: {default: '', type: string}
        look: {default: '', type: string}
        voice:
          anyOf:
          - {type: string}
          - {type: 'null'}
          default: null
        picture:
          anyOf:
          - {type: string}
          - {type: 'null'}
          default: null
        card:
          anyOf:
          - {type: string}
          - {type: 'null'}
          default: null
        origin:
          anyOf:
          - {type: string}
          - {type: 'null'}
          default: null
          description: The config file's character that this one continues, whose lore and files
            it can keep.
      title: CharacterForm
      type: object
    EntryForm:
      additionalProperties: false
      properties:
        at: {type: string}
        days:
          default: []
          items:
            enum: [mon, tue, wed, thu, fri, sat, sun]
            type: string
          type: array
        show:
          anyOf:
          - {type: string}
          - {type: 'null'}
          default: null
      required: [at]
      title: EntryForm
      type: object
    Revision:
      additionalProperties: false
      properties:
        revision: {description: 'The one that this request is based on. If there is a newer one,
            it is refused with 409.', type: string}
      required: [revision]
      title: Revision
      type: object
    ShowForm:
      additionalProperties: false
      description: A whole show. For a key that is left out, the channel's own holds.
      properties:
        title:
          anyOf:
          - {type: string}
          - {type: 'null'}
        premise: {type: string}
        read:
          anyOf:
          - {type: string}
          - {type: 'null'}
        language: {type: string}
        rating:
          enum: [children, general, mature]
          type: string
        gentle: {type: boolean}
        style: {type: string}
        cast:
          items: {$ref: '#/components/schemas/CharacterForm'}
          type: array
        voice:
          anyOf:
          - {type: string}
          - {type: 'null'}
        character_voices: {type: boolean}
        speed: {type: number}
        pronounce:
          additionalProperties: {type: string}
          type: object
      title: ShowForm
      type: object
    Trial:
      additionalProperties: false
      description: What to preview. Nothing is saved.
      properties:
        channel: {type: string}
        settings:
          $ref: '#/components/schemas/ChannelForm'
          default:
            title: null
            premise: ''
            read: null
            language: ''
            rating: general
            gentle: false
            style: ''
            cast: []
            voice: null
            character_voices: true
            speed: 1.0
            pronounce: {}
            logo: null
            on_demand: false
            shows: {}
            schedule: []
        show:
          anyOf:
          - {type: string}
          - {type: 'null'}
          default: null
        say:
          anyOf:
          - {maxLength: 300, minLength: 1, type: string}
          - {type: 'null'}
          default: null
          description: Only speak this, with no story and no picture.
        speaker:
          anyOf:
          - {type: string}
          - {type: 'null'}
          default: null
          description: The character who says it. By default the narrator does.
      required: [channel]
      title: Trial
      type: object
    Decision:
      additionalProperties: false
      properties:
        action:
          enum: [approve, reject]
          type: string
        id: {maxLength: 64, minLength: 1, type: string}
      required: [action, id]
      title: Decision
      type: object
    Drill:
      additionalProperties: false
      properties:
        action: {const: drill, default: drill, type: string}
        model:
          anyOf:
          - enum: [text, image, speech, moderation, rating]
            type: string
          - {type: 'null'}
          default: null
        fault: {maxLength: 40, type: string}
      required: [action, fault]
      title: Drill
      type: object
    Dump:
      additionalProperties: false
      properties:
        action: {const: dump, default: dump, type: string}
        story:
          anyOf:
          - {exclusiveMaximum: 1000000000000000, minimum: 0, type: integer}
          - {type: 'null'}
          default: null
      title: Dump
      type: object
      required: [action]
    EndPlay:
      additionalProperties: false
      description: Goes back before the stories of a `play` are over.
      properties:
        action: {const: end_play, default: end_play, type: string}
      title: EndPlay
      type: object
      required: [action]
    Play:
      additionalProperties: false
      description: Plays from a story's beginning, then goes back to what was before.
      properties:
        action: {const: play, default: play, type: string}
        show:
          anyOf:
          - {maxLength: 64, type: string}
          - {type: 'null'}
          default: null
        stories: {default: 1, maximum: 100, minimum: 1, type: integer}
      title: Play
      type: object
      required: [action]
    Rebuild:
      additionalProperties: false
      properties:
        action: {const: rebuild, default: rebuild, type: string}
        model:
          enum: [text, image, speech, moderation, rating]
          type: string
      required: [action, model]
      title: Rebuild
      type: object
    Suggest:
      additionalProperties: false
      properties:
        action: {const: suggest, default: suggest, type: string}
        text: {maxLength: 500, minLength: 1, type: string}
      required: [action, text]
      title: Suggest
      type: object
    Transport:
      additionalProperties: false
      properties:
        action:
          enum: [pause, resume, skip, new_story]
          type: string
      required: [action]
      title: Transport
      type: object
    Vote:
      additionalProperties: false
      properties:
        action: {const: vote, default: vote, type: string}
        option: {maximum: 99, minimum: 1, type: integer}
        voter: {default: '', maxLength: 64, type: string}
        poll: {default: '', maxLength: 64, type: string}
      required: [action, option]
      title: Vote
      type: object
    Command:
      oneOf:
      - {$ref: '#/components/schemas/Suggest'}
      - {$ref: '#/components/schemas/Transport'}
      - {$ref: '#/components/schemas/Play'}
      - {$ref: '#/components/schemas/EndPlay'}
      - {$ref: '#/components/schemas/Decision'}
      - {$ref: '#/components/schemas/Dump'}
      - {$ref: '#/components/schemas/Vote'}
      - {$ref: '#/components/schemas/Rebuild'}
      - {$ref: '#/components/schemas/Drill'}
