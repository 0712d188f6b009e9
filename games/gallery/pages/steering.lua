-- Each fish is told once what it wants. The engine steers it from then on.

local kit = require "kit"

local FISH = 60

---@type Page
local page = { title = "Steering", hint = "Tap to move the light. The shoal follows it, warily." }

function page.build()
  kit.backdrop("sea")
  local light = scene:add { texture = "spark", x = 600, y = 280, scale = 2, blend = "add" }
  light:run(kit.sway({ scale = 2.8 }, { scale = 2 }, 0.8))
  scene.data.light = light

  local hunter = scene:add {
    texture = "fish", x = 860, y = 150, z = 1, scale = 2.2, color = kit.CORAL, color_blend = 1,
  }
  hunter:steer { speed = 80, acceleration = 90, face = true, wander = 0.8, seek = light }

  for i = 1, FISH do
    scene:add {
      texture = "fish", x = math.random(80, 420), y = math.random(120, 420), scale = 0.75,
      color = i % 3 == 0 and kit.GOLD or kit.MINT, color_blend = 1,
      body = { circle = 8, category = "fish", collides = {} },
    }:steer {
      speed = 170, acceleration = 380, face = true,
      seek = { light, weight = 0.6 }, flee = { hunter, within = 110, weight = 4 },
      wander = 0.4, align = 1, cohere = 0.3, separate = { within = 34, weight = 2.5 },
    }
  end
end

function page.tap(x, y)
  scene.data.light:run(action.move_to(x, y, 0.4, { ease = "out" }), { key = "move" })
end

return page
