-- Every load of the benchmark, for one wrk thread. Arguments: load, accounts, first id, seed, and
-- a number that no other run has. wrk shares its cores with the server, so reads are built before
-- the clock starts, and other requests cost one concatenation.
local ffi = require("ffi")
ffi.cdef("int kill(int pid, int signal); int getpid(void);")
local SIGINT = 2
local ZIPF_EXPONENT = 0.99
local DRAWS = 2 ^ 19
local ACCOUNTS_WITH_HISTORY = 100
local ACCOUNTS_THAT_TRANSFER = 10000
local BATCH_SIZE = 2000

local accounts, first_id, seed, run, headers

local function id(index)
  return first_id + index
end

local function get(path)
  return "GET " .. path .. headers .. "\r\n"
end

-- Distributions: each returns a function that draws an account's index.

local function uniform(count)
  return function() return math.random(count) end
end

local function zipf()
  local sums, total = {}, 0
  for rank = 1, accounts do
    total = total + rank ^ -ZIPF_EXPONENT
    sums[rank] = total
  end
  return function()
    local point, low, high = math.random() * total, 1, accounts
    while low < high do
      local middle = math.floor((low + high) / 2)
      if sums[middle] < point then low = middle + 1 else high = middle end
    end
    return low
  end
end

-- The same law from its integral, which needs no table and so suits millions of accounts.
local function wide_zipf()
  local power = 1 - ZIPF_EXPONENT
  local low, high = 0.5 ^ power, (accounts + 0.5) ^ power
  return function()
    local rank = (low + math.random() * (high - low)) ^ (1 / power)
    return math.max(1, math.min(accounts, math.floor(rank + 0.5)))
  end
end

local function cycle(count, make)
  local ring, at = {}, 0
  for i = 1, count do ring[i] = make() end
  return function()
    at = at % count + 1
    return ring[at]
  end
end

-- Goes round a long series of draws, with each account's text built once.
local function drawn(draw, build)
  local built = {}
  return cycle(DRAWS, function()
    local index = draw()
    built[index] = built[index] or build(id(index))
    return built[index]
  end)
end

-- Nine digits that differ at each call, and from other runs' for the first million calls.
local function counter()
  local count = 1e8 + run % 800 * 1e6
  return function()
    count = count + 1
    return count
  end
end

local function reads(draw, suffix)
  return drawn(draw, function(account) return get("/balance/" .. account .. (suffix or "")) end)
end

-- A series that repeats would touch too few accounts to overflow a cache, so this draws each time.
local function wide_reads(draw)
  local tail = headers .. "\r\n"
  return function() return "GET /balance/" .. id(draw()) .. tail end
end

local function json_head(line, length)
  return line .. headers .. "Content-Type: application/json\r\nContent-Length: " .. length .. "\r\n"
end

-- Each PUT has a new amount, so that every one is a real change.
local function writes(draw)
  local amount = counter()
  local head = drawn(draw, function(account)
    return json_head("PUT /balance/" .. account, #'{"balance":"123456789.00"}') .. '\r\n{"balance":"'
  end)
  return function() return head() .. amount() .. '.00"}' end
end

local function adjustments(draw)
  local body, key = '{"amount":"1.00"}', counter()
  local head = drawn(draw, function(account)
    return json_head("POST /balance/" .. account .. "/adjustments", #body)
      .. "Idempotency-Key: " .. run .. "-"
  end)
  local tail = "\r\n\r\n" .. body
  return function() return head() .. key() .. tail end
end

-- Random, as callers' ids are, so that each lands anywhere in an index.
local function uuid()
  local random = math.random
  return string.format("%08x-%04x-4%03x-%04x-%08x%04x",
    random(2 ^ 31) * 2 - 1, random(0xffff), random(0xfff), random(0xffff), random(2 ^ 31) - 1, run % 0x10000)
end

-- Each moves a cent between two of the first accounts.
local function legs(hot, build)
  local count = math.min(accounts, ACCOUNTS_THAT_TRANSFER)
  return cycle(DRAWS / 8, function()
    local from = math.random(2, count)
    local to = hot and 1 or (from + math.random(count - 1) - 1) % count + 1
    return build('"legs":[{"from":"' .. id(from) .. '","to":"' .. id(to) .. '","amount":"0.01"}]}')
  end)
end

local function transfers(hot)
  local rest = legs(hot, function(text) return json_head("", #text + 1) .. "\r\n{" .. text end)
  return function() return "PUT /transfers/" .. uuid() .. rest() end
end

local function batches(hot)
  local rest, operations = legs(hot, function(text) return '",' .. text .. "}" end), {}
  return function()
    for i = 1, BATCH_SIZE do operations[i] = '{"transfer":{"transferId":"' .. uuid() .. rest() end
    local body = '{"operations":[' .. table.concat(operations, ",") .. "]}"
    return json_head("POST /batch", #body) .. "\r\n" .. body
  end
end

local loads = {}

function loads.reads() return reads(zipf()) end
function loads.uniform() return reads(uniform(accounts)) end
function loads.history() return reads(uniform(math.min(accounts, ACCOUNTS_WITH_HISTORY)), "/history") end
function loads.writes() return writes(zipf()) end
function loads.uniform_writes() return writes(uniform(accounts)) end
function loads.transfers() return transfers(false) end
function loads.hot_transfers() return transfers(true) end
function loads.batches() return batches(false) end
function loads.hot_batches() return batches(true) end
function loads.adjustments() return adjustments(uniform(accounts)) end
function loads.hot_adjustments() return adjustments(uniform(1)) end

function loads.wide_uniform() return wide_reads(uniform(accounts)) end
function loads.wide_reads() return wide_reads(wide_zipf()) end

local function mix(read, write)
  local count = 0
  return function()
    count = count + 1
    if count % 100 == 0 then return write() end
    return read()
  end
end

function loads.mixed()
  local draw = zipf()
  return mix(reads(draw), writes(draw))
end

function loads.wide_mixed()
  local draw, amount = wide_zipf(), counter()
  local rest = json_head("", #'{"balance":"123456789.00"}') .. '\r\n{"balance":"'
  return mix(wide_reads(draw), function()
    return "PUT /balance/" .. id(draw()) .. rest .. amount() .. '.00"}'
  end)
end

function loads.made_up()
  local head, tail, number = "GET /balance/x" .. run .. "-", headers .. "\r\n", counter()
  return function() return head .. number() .. tail end
end

function loads.batch()
  local draw = zipf()
  return cycle(2000, function()
    local ids, seen = {}, {}
    while #ids < math.min(100, accounts) do
      local index = draw()
      if not seen[index] then
        seen[index], ids[#ids + 1] = true, id(index)
      end
    end
    return get("/balance?ids=" .. table.concat(ids, ","))
  end)
end

-- Asks for each step-th account from the first on, and then the run ends. wrk throws the first
-- request away, and sends the one after the last account as it stops.
local function once_each(first, step, path)
  local index, tail = first - 2 * step, headers .. "\r\n"
  return function()
    index = index + step
    if index > accounts then
      wrk.thread:stop()
      ffi.C.kill(ffi.C.getpid(), SIGINT)
    end
    return "GET " .. path(math.max(1, math.min(index, accounts))) .. tail
  end
end

local function one(index) return "/balance/" .. id(index) end

function loads.every_account() return once_each(1, 1, one) end

-- Of two instances, one has an even seed and the other an odd one.
function loads.every_other_account() return once_each(1 + seed % 2, 2, one) end

function loads.every_hundred()
  return once_each(1, 100, function(first)
    local ids = {}
    for index = first, math.min(first + 99, accounts) do ids[#ids + 1] = id(index) end
    return "/balance?ids=" .. table.concat(ids, ",")
  end)
end

-- Twenty connections of the first and one of the second make about 99 reads to a write.
function loads.paced_reads()
  function delay() return 10 end
  return loads.reads()
end

function loads.paced_writes()
  function delay() return 45 end
  return loads.writes()
end

function init(args)
  accounts, first_id = tonumber(args[2]), tonumber(args[3])
  seed, run = tonumber(args[4]), tonumber(args[5])
  math.randomseed(seed)
  headers = " HTTP/1.1\r\n"
  for name, value in pairs(wrk.headers) do
    headers = headers .. name .. ": " .. value .. "\r\n"
  end
  request = loads[args[1]]()
  -- wrk counts answers from 400 up, which can't tell the 404 that is due here from a 503.
  if args[1] == "made_up" then
    unexpected = 0
    function response(status)
      if status ~= 404 then unexpected = unexpected + 1 end
    end
  elseif args[1]:find("batches$") then
    -- Nor can it see into a batch, where each operation must be a new transfer.
    unexpected = 0
    local all_made = '{"results":[' .. string.rep('{"status":201}', BATCH_SIZE, ",") .. "]}"
    function response(_, _, body)
      if body ~= all_made then unexpected = unexpected + 1 end
    end
  end
  collectgarbage()
end

local worker

function setup(thread)
  worker = thread
end

function done(summary, latency)
  local errors = summary.errors
  local wrong = (worker:get("unexpected") or errors.status)
    + errors.connect + errors.read + errors.write + errors.timeout
  io.write(string.format(
    '\n{"requests":%d,"micros":%d,"p50":%d,"p99":%d,"wrong":%d}\n',
    summary.requests, summary.duration, latency:percentile(50), latency:percentile(99), wrong))
end
