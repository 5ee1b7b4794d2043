# Served at /v3/api-docs by web/openapi/ApiDescription, which makes the error responses from each
# operation's x-problems. OpenApiIT holds real answers against the result.
openapi: 3.1.0
info:
  title: Balance service
  version: "1"
  description: |
    Account balances behind a cache that is never stale. A read that begins after a write was
    acknowledged returns that version or a later one, on any instance, or fails with 503.

    Errors are RFC 9457 problem documents with a stable `code`. A 4xx means that the attempt changed
    nothing. After a 5xx or a timeout a write may have committed, and a repeat with the same
    `Idempotency-Key` settles it. Every GET also answers HEAD.
servers:
  - url: /
    description: This instance
security:
  - key: []
tags:
  - {name: Balances, description: Read and change accounts.}
  - {name: Administration, description: Move accounts in and out and manage the caches.}
  - {name: Monitoring, description: "Status, metrics and probes."}

x-problems:
  invalid_account_id: The id breaks the id rule.
  invalid_amount: The amount is not a decimal number.
  invalid_currency: The currency is not an upper-case ISO 4217 code with a minor unit.
  invalid_body: The body can't be read, or a field is missing or has the wrong type.
  unknown_field: The body has a field that this request does not take.
  invalid_header: If-Match, If-None-Match or Idempotency-Key can't be read.
  invalid_parameter: A parameter is missing, unknown, out of range or can't be decoded.
  idempotency_key_required: An adjustment has no Idempotency-Key.
  too_many_ids: A batch names more than 100 ids.
  malformed_request: The request is not valid HTTP, or its headers pass 24 KiB.
  unauthorized: The key is missing or unknown.
  insufficient_scope: The key's scope is too small.
  loopback_only: No keys are set, and the request was forwarded or came from another host or site.
  account_not_found: There is no such account.
  not_found: There is nothing at this path.
  method_not_allowed: The path does not take this method.
  not_acceptable: The Accept header rules out every type on offer.
  precondition_failed: If-Match, If-None-Match or the body's version does not hold.
  too_large: The body is past its size limit.
  unsupported_media_type: The body is a multipart form, is compressed or names an unknown charset.
  amount_too_precise: The amount has more decimals than its currency.
  amount_too_large: The amount or the resulting balance has more than 18 digits before the point.
  negative_balance: A balance is never negative.
  zero_amount: An adjustment of zero would change nothing.
  insufficient_funds: The debit would overdraw the account.
  currency_mismatch: The account is in another currency.
  balance_not_zero: Only an empty account can be deleted.
  idempotency_key_reused: The key was used for another request to this account.
  import_rejected: The file has faults, listed in `faults`. Nothing was imported.
  rate_limited: The key is past its rate limit.
  internal_error: The service failed unexpectedly.
  no_lease: The instance has not heard from the database within its lease.
  overloaded: Too much work is waiting.
  account_busy: Another transaction held the account for too long.
  database_unavailable: The database did not answer. A write may have committed.

x-shared-problems:
  - &open [malformed_request, loopback_only, method_not_allowed, internal_error]
  - &keyed [*open, unauthorized, rate_limited]
  - &stored [*keyed, insufficient_scope, overloaded, database_unavailable]
  - &read [*stored, invalid_account_id, no_lease]
  - &body [invalid_body, unknown_field, too_large]
  - &write [*stored, invalid_account_id, invalid_header, precondition_failed, idempotency_key_reused, account_busy]
  - &money [invalid_amount, invalid_currency, amount_too_precise, amount_too_large, currency_mismatch]

paths:
  /balance/{id}:
    parameters:
      - &id {name: id, in: path, required: true, schema: {type: string, pattern: &idRule "^[A-Za-z0-9][A-Za-z0-9._:@-]{0,63}$"}, example: "42"}
    get:
      tags: [Balances]
      operationId: getBalance
      summary: Read an account
      description: Scope `read`.
      parameters:
        - name: If-None-Match
          in: header
          description: ETags that the caller holds. A match gives 304.
          schema: {type: string}
        - &maxStale {$ref: "#/components/parameters/Cache-Control"}
      responses:
        "200":
          description: The account.
          headers: &readHeaders
            ETag: &etag {$ref: "#/components/headers/ETag"}
            X-Cache: &tier {$ref: "#/components/headers/X-Cache"}
            Age: &age {$ref: "#/components/headers/Age"}
          content: &balance
            application/json:
              schema: {$ref: "#/components/schemas/Balance"}
        "304":
          description: The caller holds the current version.
          headers: *readHeaders
        "404":
          headers: &tierHeaders {X-Cache: *tier, Age: *age}
      x-problems: [*read, account_not_found]
    put:
      tags: [Balances]
      operationId: setBalance
      summary: Create an account or set its balance
      description: Scope `write`. A body as GET returned it is accepted.
      parameters: &conditions
        - {$ref: "#/components/parameters/If-Match"}
        - {$ref: "#/components/parameters/If-None-Match"}
        - {$ref: "#/components/parameters/Idempotency-Key"}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewBalance"}
            example: {balance: "100.00"}
      responses:
        "200": &changed
          description: The new state.
          headers:
            ETag: *etag
            Idempotent-Replayed: &replayed {$ref: "#/components/headers/Idempotent-Replayed"}
          content: *balance
        "201":
          description: The account was created.
          headers:
            ETag: *etag
            Idempotent-Replayed: *replayed
            Location: {$ref: "#/components/headers/Location"}
          content: *balance
      x-problems: [*write, *body, *money, negative_balance]
    delete:
      tags: [Balances]
      operationId: deleteAccount
      summary: Delete an empty account
      description: Scope `write`. Its history is kept, and its versions go on if it is created again.
      parameters: *conditions
      responses:
        "204":
          description: The account was deleted.
          headers: {Idempotent-Replayed: *replayed}
      x-problems: [*write, account_not_found, balance_not_zero]

  /balance:
    get:
      tags: [Balances]
      operationId: getBalances
      summary: Read up to 100 accounts
      description: Scope `read`. Each account is fresh, but the batch is not a snapshot.
      parameters:
        - name: ids
          in: query
          required: true
          description: An id that is repeated is answered once.
          style: form
          explode: false
          schema: {type: array, minItems: 1, maxItems: 100, items: &accountId {$ref: "#/components/schemas/AccountId"}}
        - *maxStale
      responses:
        "200":
          description: The accounts in the order asked. X-Cache names the deepest tier, and Age the greatest.
          headers: *tierHeaders
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Batch"}
      x-problems: [*read, invalid_parameter, too_many_ids]

  /balance/{id}/adjustments:
    parameters: [*id]
    post:
      tags: [Balances]
      operationId: adjustBalance
      summary: Credit or debit an account
      description: Scope `adjust`. Atomic, and applied at most once for each Idempotency-Key.
      parameters:
        - name: Idempotency-Key
          in: header
          required: true
          description: &keyMeaning Belongs to this account and is kept for at least 24 hours. A repeat gets the first answer.
          schema: &keySchema {type: string, pattern: "^[ -~]{1,255}$"}
        - {$ref: "#/components/parameters/If-Match"}
        - {$ref: "#/components/parameters/If-None-Match"}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Adjustment"}
            example: {amount: "-5.00", reference: order 1001}
      responses:
        "200": *changed
      x-problems: [*write, *body, *money, idempotency_key_required, account_not_found, zero_amount, insufficient_funds]

  /balance/{id}/history:
    parameters: [*id]
    get:
      tags: [Balances]
      operationId: getHistory
      summary: List an account's changes
      description: Scope `read`. History is kept for good, also after deletion.
      parameters:
        - name: before
          in: query
          description: Only versions below this one. For the next page, give the last version of this one.
          schema: &version {type: integer, format: int64, minimum: 1}
        - name: limit
          in: query
          schema: {type: integer, minimum: 1, maximum: 1000, default: 50}
      responses:
        "200":
          description: The changes, newest first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/History"}
      x-problems: [*stored, invalid_account_id, invalid_parameter, account_not_found]

  /admin/import:
    post:
      tags: [Administration]
      operationId: importAccounts
      summary: Import accounts from CSV
      description: Scope `admin`. All rows or none, up to 5 million. Identical accounts are skipped.
      parameters:
        - name: overwrite
          in: query
          description: Also change accounts that exist with another balance.
          schema: {type: boolean, default: false}
        - name: dryRun
          in: query
          description: Only report what would happen.
          schema: {type: boolean, default: false}
      requestBody:
        required: true
        description: Columns `accountId`, `balance` and optionally `currency`.
        content: &csv
          text/csv:
            schema: {type: string}
            example: |
              accountId,balance,currency
              42,100.00,CNY
      responses:
        "200":
          description: What was imported, or would be.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ImportReport"}
      x-problems: [*stored, invalid_parameter, invalid_body, too_large, unsupported_media_type, import_rejected, account_busy]

  /admin/export:
    get:
      tags: [Administration]
      operationId: exportAccounts
      summary: Export every account as CSV
      description: Scope `admin`.
      responses:
        "200":
          description: One snapshot, in the form that import takes.
          content: *csv
      x-problems: [*stored, invalid_parameter]

  /admin/warm-up:
    post:
      tags: [Administration]
      operationId: startWarmUp
      summary: Load accounts into the caches
      description: Scope `admin`. Fills this instance's near cache and Redis, at a pace that spares live traffic.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/WarmUpRequest"}
            example: {recent: 10000}
      responses:
        "202":
          description: The job has been queued.
          headers:
            Location: {$ref: "#/components/headers/Location"}
          content: &warmUp
            application/json:
              schema: {$ref: "#/components/schemas/WarmUp"}
      x-problems: [*stored, *body, invalid_account_id]

  /admin/warm-up/{job}:
    get:
      tags: [Administration]
      operationId: getWarmUp
      summary: Follow a warm-up
      description: Scope `admin`. Any instance answers, for a day.
      parameters:
        - {name: job, in: path, required: true, schema: {type: string, format: uuid}}
      responses:
        "200":
          description: Its progress.
          content: *warmUp
      x-problems: [*stored, invalid_parameter, not_found]

  /admin/cache/flush:
    post:
      tags: [Administration]
      operationId: flushCaches
      summary: Make every instance forget what it cached
      description: Scope `admin`. Each also rebuilds its Bloom gate. The answer takes one lease.
      responses:
        "204":
          description: No instance can answer from before the flush.
      x-problems: *stored

  /admin/status:
    get:
      tags: [Monitoring]
      operationId: getStatus
      summary: See this instance and its fleet
      description: Scope `monitor`. Answered from memory, so it works in any outage.
      responses:
        "200":
          description: The state now. Counts run from the instance's start.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Status"}
      x-problems: *keyed

  /actuator/prometheus:
    get:
      tags: [Monitoring]
      operationId: getMetrics
      summary: Scrape the metrics
      description: Scope `monitor`.
      responses:
        "200":
          description: The metrics.
          content:
            text/plain:
              schema: {type: string}
            application/openmetrics-text:
              schema: {type: string}
      x-problems: [*keyed, not_acceptable]

  /actuator/health/{probe}:
    get:
      tags: [Monitoring]
      operationId: probe
      summary: Probe the instance
      description: Needs no key. An instance is ready from its first lease until shutdown. No dependency is checked.
      security: []
      parameters:
        - {name: probe, in: path, required: true, schema: {type: string, enum: [readiness, liveness]}}
      responses:
        "200":
          description: Up.
          content: &health
            application/json:
              schema: &healthSchema {$ref: "#/components/schemas/Health"}
            application/vnd.spring-boot.actuator.v3+json:
              schema: *healthSchema
        "503":
          description: Starting or stopping.
          content: *health
      x-problems: [*open, not_acceptable]

components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: >-
        A key from `balance.api-keys.*`. The scopes are monitor, read, adjust, write and admin, and
        each includes those before it. With no keys set, the service needs none and serves loopback only.

  parameters:
    Cache-Control:
      name: Cache-Control
      in: header
      description: "`max-stale=N` accepts, in place of a 503, a cached value that was last known fresh at most N seconds ago."
      schema: {type: string}
    If-Match:
      name: If-Match
      in: header
      description: Write only if the account is at one of these versions, such as `"3"`, or exists (`*`).
      schema: {type: string}
    If-None-Match:
      name: If-None-Match
      in: header
      description: Write only if the account is at none of these versions, or does not exist (`*`).
      schema: {type: string}
    Idempotency-Key: {name: Idempotency-Key, in: header, description: *keyMeaning, schema: *keySchema}

  headers:
    ETag:
      description: The version, in double quotes.
      required: true
      schema: {type: string, pattern: '^"[0-9]+"$'}
    X-Cache:
      description: What answered.
      required: true
      schema: {type: string, enum: [bloom, near, redis, database]}
    Age:
      description: Seconds since the value was last known fresh. Sent only when `max-stale` was needed.
      schema: &seconds {type: string, pattern: "^[0-9]+$"}
    Idempotent-Replayed:
      description: Sent when this is the remembered answer to an earlier request.
      schema: {type: string, enum: ["true"]}
    Location:
      description: The path of what was created.
      required: true
      schema: {type: string}
    Retry-After: {description: Seconds to wait., required: true, schema: *seconds}
    WWW-Authenticate: {description: The scheme to use., required: true, schema: {type: string, enum: [Bearer]}}

  schemas:
    AccountId:
      type: string
      description: Case-sensitive.
      pattern: *idRule
      examples: ["42"]
    Amount:
      type: string
      description: Exact, with the currency's ISO 4217 number of decimals.
      pattern: '^-?[0-9]+(\.[0-9]{1,4})?$'
      examples: ["100.00"]
    GivenAmount:
      type: [string, number]
      description: Read exactly. One that would need rounding, or has more than 18 digits before the point, is refused.
      examples: ["100.00"]
    Currency:
      type: string
      description: An ISO 4217 code. An account's currency never changes.
      pattern: "^[A-Z]{3}$"
      examples: [CNY]
    Balance:
      type: object
      additionalProperties: false
      required: [accountId, balance, currency, version]
      properties:
        accountId: *accountId
        balance: &amount {$ref: "#/components/schemas/Amount"}
        currency: &currency {$ref: "#/components/schemas/Currency"}
        version: *version
    NewBalance:
      type: object
      additionalProperties: false
      required: [balance]
      properties:
        balance: {$ref: "#/components/schemas/GivenAmount"}
        currency: *currency
        version: {type: integer, format: int64, description: Acts as If-Match.}
        accountId: {type: string, description: Must be the id in the path.}
    Adjustment:
      type: object
      additionalProperties: false
      required: [amount]
      properties:
        amount: {$ref: "#/components/schemas/GivenAmount"}
        currency: *currency
        reference: {type: string, maxLength: 255, description: "The caller's own text, kept in the history."}
    Batch:
      type: object
      additionalProperties: false
      required: [balances, missing]
      properties:
        balances: {type: array, items: {$ref: "#/components/schemas/Balance"}}
        missing: {type: array, items: *accountId, description: Ids that are known not to exist.}
    History:
      type: object
      additionalProperties: false
      required: [changes]
      properties:
        changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
    Change:
      type: object
      description: The amount that a change moved, and the balance after it.
      additionalProperties: false
      required: [version, kind, amount, balance, currency, reference, idempotencyKey, time]
      properties:
        version: *version
        kind: {type: string, enum: [create, set, adjust, delete, import, sql]}
        amount: *amount
        balance: *amount
        currency: *currency
        reference: {type: [string, "null"]}
        idempotencyKey: {type: [string, "null"]}
        time: {type: string, format: date-time}
    ImportReport:
      type: object
      additionalProperties: false
      required: [dryRun, rows, created, updated, unchanged, totals]
      properties:
        dryRun: {type: boolean}
        rows: {type: integer}
        created: {type: integer}
        updated: {type: integer}
        unchanged: {type: integer}
        totals: {type: object, description: The sum of the file's balances in each currency., additionalProperties: *amount}
    WarmUpRequest:
      type: object
      description: Either `ids` or `recent`.
      additionalProperties: false
      minProperties: 1
      maxProperties: 1
      properties:
        ids: {type: array, items: *accountId}
        recent: {type: integer, minimum: 1, maximum: 1000000, description: So many of the most recently changed accounts.}
    WarmUp:
      type: object
      additionalProperties: false
      required: [id, state, total, done]
      properties:
        id: {type: string, format: uuid}
        state: {type: string, enum: [queued, running, done, failed]}
        total: {type: integer}
        done: {type: integer}
    Health:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [UP, DOWN, OUT_OF_SERVICE]}
    Problem:
      type: object
      additionalProperties: false
      required: [type, title, status, code, detail]
      properties:
        type: {type: string, examples: ["about:blank"]}
        title: {type: string, description: The status in words.}
        status: {type: integer}
        code: {type: string, description: The cause. It is stable.}
        detail: {type: string, description: "The cause, for people. Its wording may change."}
        faults:
          type: array
          description: With `import_rejected` only, the first lines at fault.
          items:
            type: object
            additionalProperties: false
            required: [line, cause]
            properties:
              line: {type: integer}
              cause: {type: string}
    Status:
      type: object
      additionalProperties: false
      required: [ready, uptimeSeconds, lease, members, reads, writes, gate, near, redis, database, retry, import]
      properties:
        ready: {type: boolean}
        uptimeSeconds: {type: integer}
        lease:
          type: object
          additionalProperties: false
          properties:
            lengthMillis: {type: integer}
            held: {type: boolean, description: Whether this instance may answer reads now.}
            lapses: {type: integer}
        members:
          type: array
          items:
            type: object
            additionalProperties: false
            properties:
              id: {type: string}
              name: {type: string, description: Host and process id.}
              self: {type: boolean}
        reads:
          type: object
          description: Accounts, by what answered.
          additionalProperties: false
          properties:
            bloom: {type: integer}
            near: {type: integer}
            redis: {type: integer}
            database: {type: integer}
            stale: {type: integer, description: Answered under `max-stale`.}
            unavailable: {type: integer, description: Answered with 503.}
        writes:
          type: object
          additionalProperties: false
          properties:
            committed: {type: integer}
            confirmed: {type: integer, description: Acknowledged without waiting out a lease.}
            waitedOut: {type: integer, description: Acknowledged after a lease.}
        gate:
          type: object
          additionalProperties: false
          properties:
            state: {type: string, enum: [closed, open, "off"], description: "Closed when it filters, open while it is built."}
            ids: {type: integer}
            capacity: {type: integer}
            fill: {type: number}
            builds: {type: integer}
        near:
          type: object
          additionalProperties: false
          properties:
            state: {type: string, enum: ["on", "off"]}
            entries: {type: integer}
            capacity: {type: integer}
        redis:
          type: object
          additionalProperties: false
          properties:
            state: {type: string, enum: [up, down, "off"]}
            breaker: {type: string, enum: [closed, open, half_open, "off"]}
            subscribed: {type: boolean, description: Whether notices from other instances arrive.}
        database:
          type: object
          additionalProperties: false
          properties:
            kind: {type: string, enum: [H2, PostgreSQL]}
            loads: {type: integer, description: Accounts loaded.}
            activeLoads: {type: integer}
            maxLoads: {type: integer}
            shed: {type: integer}
            lockWaits: {type: integer}
        retry:
          type: object
          additionalProperties: false
          properties:
            kafka: {type: string, enum: [up, down, "off"]}
            awaiting: {type: integer, description: Redis deletes that are still owed.}
            oldestSeconds: {type: integer}
            retried: {type: integer}
            deadLetters: {type: integer}
        import:
          type: [object, "null"]
          description: The import that is running on this instance.
          additionalProperties: false
          properties:
            phase: {type: string, enum: [receiving, checking, applying, acknowledging]}
            rows: {type: integer}
            totalRows: {type: integer}
