-- Each player's camera follows their own ladybird, and stops at the meadow's bounds.

local kit = require "kit"
local meadow = require "meadow"

---@type Page
local page = {
  title = "Camera",
  hint = "Walk with W, A, S, D or the stick, as far as the edge. Tap to zoom and shake.",
  enter = meadow.enter, leave = meadow.leave, update = meadow.update,
}

function page.build()
  meadow.add()
  scene:add {
    x = meadow.WIDTH / 2, y = meadow.HEIGHT / 2, z = -0.5,
    shape = { ellipse = { 330, 230 }, fill = "#e6d29c", stroke = "#cdb67c", stroke_width = 8 },
  }
  for i = 1, 30 do
    local angle, distance = 2.4 * i, 230 + 10 * i
    scene:add {
      texture = "crate", rotation = angle,
      x = meadow.WIDTH / 2 + 1.5 * distance * math.cos(angle),
      y = meadow.HEIGHT / 2 + 0.8 * distance * math.sin(angle),
      body = { rect = { 40, 40 }, linear_damping = 4, angular_damping = 4 },
    }
  end
  -- With a factor above 1 they pass faster than the ground, and so seem nearer.
  scene:add { parallax = { tiles = { "clouds" }, repeats = "both", factor = 1.6 }, z = 5 }
  scene:add {
    text = "Home", x = meadow.WIDTH / 2, y = meadow.HEIGHT / 2 - 70,
    bold = true, color = kit.INK, alpha = 0.4,
  }
end

function page.tap(_, _, player)
  local walker = player.data.walker
  walker.data.close = not walker.data.close
  player.camera:zoom_to(walker.data.close and 1.8 or 1, 0.6)
  player.camera:shake(10, 0.5)
end

function page.poke(bot)
  meadow.stroll(bot)
  bot:tap(scene)
end

return page
