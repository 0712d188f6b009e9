-- Lua's own numbers and orders, folded bit for bit into state.digest.
local arithmetic = {}

-- Counts each kind of event too, so that a test can tell that it happened.
function arithmetic.note(kind, ...)
  state.counts[kind] = (state.counts[kind] or 0) + 1
  for _, number in ipairs { ... } do
    local bits = string.unpack("<i8", string.pack("<d", number))
    state.digest = (state.digest ~ bits) * 0x100000001b3 + (state.digest >> 29)
  end
end

local function note_text(text)
  arithmetic.note("text", text:byte(1, -1))
end

function arithmetic.calculate()
  local unit, wide = math.random(), (math.random() - 0.5) * 10 ^ math.random(-8, 12)
  arithmetic.note("math", math.sin(wide), math.cos(wide), math.tan(wide), math.asin(unit),
    math.acos(-unit), math.atan(wide, unit - 0.5), math.exp(40 * unit - 20), math.log(unit + 1e-9),
    math.log(math.abs(wide) + 1, 10), math.sqrt(unit), math.fmod(wide, 0.7), wide % 3.3,
    wide // 0.3, unit ^ 2.7, (1 + unit) ^ -31, math.rad(wide), unit * wide + unit)
  note_text(("%s %.17g %5.2f"):format(wide, unit, wide))

  local mixed, sorted = { [true] = 1, [false] = 2 }, {}
  for i, node in ipairs(scene:within(0, 0, 200, 100)) do mixed[node] = -i end
  for i = 1, 12 do
    mixed[math.random(99)], mixed[math.random()], mixed["k" .. math.random(99)] = i, 2 * i, 3 * i
  end
  for _, value in pairs(mixed) do sorted[#sorted + 1] = value end
  table.sort(sorted, function(a, b) return a % 3 < b % 3 end)
  arithmetic.note("order", table.unpack(sorted))
end

return arithmetic
