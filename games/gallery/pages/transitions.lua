-- Each button presents this page again, at the other time of day.

local kit = require "kit"

local TRANSITIONS = {
  { kind = "fade", duration = 1, color = kit.INK },
  { kind = "cross_fade", duration = 1 },
  { kind = "push", duration = 0.8, direction = "up", ease = "in_out" },
  { kind = "reveal", duration = 0.8, direction = "right", ease = "in" },
}

---@type Page
local page = { title = "Transitions", hint = "Choose how day turns to night, and night to day." }

---@param night? boolean
function page.build(night)
  scene.data.night = night
  for _, tile in ipairs { "sky", "bushes", "trees", "grass" } do
    scene:add { parallax = { tile }, color = "#38408c", color_blend = night and 1 or 0 }
  end
  if night then
    scene:add { texture = "disc", x = 720, y = 340, scale = 1.4 }
    for _ = 1, 40 do
      scene:add {
        texture = "star", x = math.random(kit.WIDTH), y = math.random(350, 465),
        scale = 0.15 + math.random() / 4,
      }
    end
  end

  for i, transition in ipairs(TRANSITIONS) do
    scene.hud:add {
      name = "choice", x = 180 * i + 30, y = 100, width = 160, height = 44, font_size = 18,
      button = transition.kind, on_tap = "change_time", data = { transition = transition },
    }
  end
end

---@param button Node
function game.change_time(button)
  match:present({ transition = button.data.transition }, "open", state.page, not scene.data.night)
end

function page.poke(bot)
  if math.random(2) == 1 then bot:tap(scene.hud:find_all("choice")[math.random(#TRANSITIONS)]) end
end

return page
