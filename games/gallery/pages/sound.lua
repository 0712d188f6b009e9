-- Each bar plays from where it is, so the low notes come from the left.

local kit = require "kit"

local NOTES = { "C", "D", "E", "G", "A", "C", "D", "E" }
local RING = action.sequence {
  action.scale_to(0.92, 0.04), action.scale_to(1, 0.6, { ease = "out_elastic" }),
}

---@type Page
local page = {
  title = "Sound",
  hint = "Tap the bars, or press Space. F6 mutes, and F7 and F8 change the volume.",
}

---@param index integer
local function add_bar(index)
  local height = 300 - 18 * index
  local bar = scene:add {
    name = "bar", x = 104 * index + 12, y = 298, on_tap = "strike", data = { note = index },
    shape = { rect = { 84, height }, corner_radius = 16, fill = kit.accent(index) },
  }
  bar:add { text = NOTES[index], bold = true, font_size = 28, color = kit.INK }
  for way = -1, 1, 2 do
    bar:add { y = way * (height / 2 - 26), shape = { circle = 6, fill = kit.WHITE } }
  end
end

function page.build()
  kit.backdrop()
  for way = -1, 1, 2 do
    local rail = { 50, 298 + way * 121, 910, 298 + way * 46 }
    scene:add { shape = { line = rail, stroke = "#8a5a44", stroke_width = 14, cap = "round" } }
  end
  for i = 1, #NOTES do add_bar(i) end
  scene.hud:add {
    name = "music", x = 480, y = 104, font_size = 18,
    button = "Play music", on_tap = "toggle_music",
  }
end

---@param bar Node
function game.strike(bar)
  bar:play("note" .. bar.data.note)
  bar:run(RING, { key = "ring" })
  return true
end

---@param button Node
function game.toggle_music(button)
  match.music = not match.music and { name = "theme", volume = 0.6 } or nil
  button.text = match.music and "Stop music" or "Play music"
end

---A tap that misses strikes the nearest bar.
function page.tap(x)
  local index = math.floor((x - 12) / 104 + 0.5)
  game.strike(scene:find_all("bar")[math.max(1, math.min(index, #NOTES))])
end

function page.poke(bot)
  bot:tap(match.music and scene:find_all("bar")[math.random(#NOTES)] or scene.hud:find("music"))
end

return page
