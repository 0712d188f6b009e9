-- The widgets on the left are in the scene's hud, so everyone shares them. The counter on the right
-- is in each player's own.

local kit = require "kit"

local NAMES = { "Zéphyr", "Nimbus", "Up and away" }

---@type Page
local page = {
  title = "Interface",
  hint = "Use the mouse, a finger, Tab and the arrows, or a controller's d-pad.",
}

local function add_widgets()
  local panel = scene.hud:add { x = 230, y = 255 }
  kit.caption(panel, "Name", -150, 130)
  panel:add {
    name = "name", x = 35, y = 130, font_size = 18,
    text_field = { placeholder = "Type, then Enter", max_length = 16, on_submit = "name_balloon" },
  }
  kit.caption(panel, "Size", -150, 60)
  panel:add {
    name = "size", x = 35, y = 60, width = 280,
    slider = { min = 0.5, max = 1.5, value = 1, color = kit.MINT, on_change = "size_balloon" },
  }
  kit.caption(panel, "Tilt", -150, 0)
  panel:add {
    name = "tilt", x = 35, width = 280,
    slider = { min = -30, max = 30, step = 10, value = 0, on_change = "tilt_balloon" },
  }
  panel:add {
    name = "paint", x = -38, y = -80, width = 134, font_size = 18,
    button = "Paint", on_tap = "paint_balloon",
  }
  scene.data.wash = panel:add {
    name = "wash", x = 108, y = -80, width = 134, font_size = 18,
    button = "Wash", on_tap = "wash_balloon", disabled = true,
  }
end

function page.build()
  kit.backdrop()
  kit.card("shared by everyone", 230, 262, 420, 386)
  add_widgets()
  scene.data.coats = 0
  scene.data.balloon = scene:add { name = "balloon", texture = "pale_balloon", x = 690, y = 335 }
  scene.data.label = scene:add { name = "label", text = "Nameless", x = 690, y = 215, bold = true }
  kit.card("yours alone", 690, 124, 300, 110)
end

function page.enter(player)
  player.hud:add {
    name = "counter", x = 690, y = 138, font_size = 18,
    button = "Press me", on_tap = "count_press", data = { presses = 0 },
  }
end

---@param field Node
---@param text string
function game.name_balloon(field, _, text)
  scene.data.label.text = text == "" and "Nameless" or text
  field.value = ""
end

---@param size number
function game.size_balloon(_, _, size)
  scene.data.balloon.scale = size
end

---@param degrees integer
function game.tilt_balloon(_, _, degrees)
  scene.data.balloon.rotation = -math.rad(degrees)
end

function game.paint_balloon()
  scene.data.coats = scene.data.coats + 1
  scene.data.balloon:run(action.colorize(kit.accent(scene.data.coats), 1, 0.3), { key = "paint" })
  scene.data.wash.disabled = false
end

function game.wash_balloon()
  scene.data.balloon:run(action.tween({ color_blend = 0 }, 0.3), { key = "paint" })
  scene.data.wash.disabled = true
end

---@param button Node
function game.count_press(button)
  button.data.presses = button.data.presses + 1
  button.text = "Pressed " .. button.data.presses .. "×"
end

function page.poke(bot)
  local hud = scene.hud
  bot:submit(hud:find("name"), NAMES[math.random(#NAMES)])
  bot:change(hud:find("size"), 0.8 + 0.7 * math.random())
  bot:change(hud:find("tilt"), math.random(-30, 30))
  bot:tap(hud:find(math.random(3) == 1 and "wash" or "paint"))
  bot:tap(bot.hud:find("counter"))
end

return page
