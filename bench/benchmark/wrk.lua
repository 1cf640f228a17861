-- Sends the requests in a file (method, path and body, separated by tabs) in turn.
-- "{n}" in the path of a lone request becomes a number that never repeats.

local function format(request, path)
  if request.body == "" then
    return wrk.format(request.method, path)
  end
  wrk.headers["Content-Type"] = "application/json"
  return wrk.format(request.method, path, nil, request.body)
end

function init(args)
  local requests = {}
  for line in io.lines(args[1]) do
    local method, path, body = line:match("^(%S+)\t(%S+)\t(.*)$")
    requests[#requests + 1] = { method = method, path = path, body = body }
  end

  local first, sent = requests[1], 0
  local before, after = first.path:match("^(.*){n}(.*)$")
  if before then
    request = function()
      sent = sent + 1
      return format(first, before .. sent .. after)
    end
  elseif #requests == 1 and first.body == "" then
    -- Without a request function wrk stays out of Lua.
    wrk.method, wrk.path = first.method, first.path
  else
    local formatted = {}
    for index, each in ipairs(requests) do
      formatted[index] = format(each, each.path)
    end
    request = function()
      sent = sent % #formatted + 1
      return formatted[sent]
    end
  end
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format("%d %d %d %d %d %d %d", summary.requests, summary.duration, summary.bytes,
    errors.status, errors.connect + errors.read + errors.write + errors.timeout,
    latency:percentile(50), latency:percentile(99)))
end
