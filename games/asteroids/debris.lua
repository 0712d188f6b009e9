-- Shards that ships plough through. Debris lists "ship" in its `collides`, and ships do not list
-- "debris" in theirs, so the push goes one way only.

local SHARD = { -5, -3, 2, -5, 6, 1, -2, 5 }

local LIFE = action.sequence { action.wait(4), action.fade_out(1), action.remove() }

local debris = {}

---@param x number
---@param y number
---@param color string
---@return Node
function debris.add(x, y, color)
  local shard = scene:add {
    name = "debris", texture = "shard", x = x, y = y, z = -1, color = color, color_blend = 1,
    body = {
      polygon = SHARD, restitution = 0.5, linear_damping = 0.7,
      category = "debris", collides = { "ship", "fence" },
    },
  }
  shard:run(LIFE)
  return shard
end

---Throws shards out from something that is breaking up.
---@param source Node
---@param count integer
---@param color string
function debris.scatter(source, count, color)
  for _ = 1, count do
    local body = debris.add(source.x, source.y, color).body
    body.vx = source.body.vx / 2 + math.random(-90, 90)
    body.vy = source.body.vy / 2 + math.random(-90, 90)
    body.spin = math.random(-4, 4)
  end
end

return debris
