-- A meadow seen from above, and a ladybird for each player. The camera and stack pages share it.

local kit = require "kit"

local meadow = { WIDTH = 2000, HEIGHT = 1200 }

function meadow.add()
  local width, height = meadow.WIDTH, meadow.HEIGHT
  scene.camera = { bounds = { 0, 0, width, height }, smoothing = 0.25 }
  scene:add { parallax = { tiles = { "meadow" }, repeats = "both" }, z = -2 }
  scene:add { body = { loop = { 0, 60, width, 60, width, height - 70, 0, height - 70 } } }
  for i = 1, 120 do
    scene:add {
      texture = "flower", x = math.random(width), y = math.random(height), z = -1,
      rotation = i, scale = 0.6 + math.random() / 2, color = kit.accent(i), color_blend = i % 2,
    }
  end
end

---@param player Player
function meadow.enter(player)
  local walker = scene:add {
    name = "ladybird", x = meadow.WIDTH / 2 + math.random(-30, 30), y = meadow.HEIGHT / 2,
    body = { circle = 18, allows_rotation = false },
  }
  walker.data.sprite = walker:add { texture = "ladybird" }
  player.data.walker = walker
  player:drive(walker, { kind = "top_down", input = "move", speed = 260 })
  player:follow(walker)
end

---@param player Player
function meadow.leave(player)
  player.data.walker:remove()
end

---Turns each ladybird the way that its player is pushing.
function meadow.update()
  for _, player in ipairs(match:players()) do
    local move = player.input.move
    if move.x ~= 0 or move.y ~= 0 then
      player.data.walker.data.sprite.rotation = math.atan(move.y, move.x)
    end
  end
end

---@param bot Player
function meadow.stroll(bot)
  local angle = match.time + bot.id
  bot.input.move = { 0.6 * math.cos(angle), 0.6 * math.sin(angle) }
end

return meadow
