-- Sends the requests of a file in turn, and checks that each answer holds the text given for it.
-- Every thread has one connection, so an answer always belongs to that thread's last request.
local threads = {}

function setup(thread)
  thread:set("position", #threads)
  table.insert(threads, thread)
end

function init(args)
  local all = assert(io.open(args[1], "rb")):read("*a")
  requests, wanted, wrong, example = {}, {}, 0, ""
  for request, text in all:gmatch("([^\1]*)\1([^\2]*)\2") do
    table.insert(requests, request)
    table.insert(wanted, text)
  end
  position = math.floor(position * #requests / tonumber(args[2]))
end

function request()
  position = position % #requests + 1
  return requests[position]
end

function response(status, headers, body)
  if status >= 300 or not body:find(wanted[position], 1, true) then
    wrong, example = wrong + 1, status .. " " .. body:sub(1, 300)
  end
end

function done(summary, latency)
  local errors = summary.errors
  local wrong = errors.connect + errors.read + errors.write + errors.timeout
  for _, thread in ipairs(threads) do
    wrong = wrong + thread:get("wrong")
    io.stderr:write(thread:get("example"))
  end
  print(summary.requests, summary.duration, latency:percentile(50), wrong)
end
