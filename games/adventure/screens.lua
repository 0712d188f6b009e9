-- The title and the end. Each stands in front of a level's scenery, over which the camera drifts.

local hud = require "hud"
local scenery = require "scenery"

local INK, GOLD = "#120c1c", "#ffd86a"
local NAME_LETTERS = 14
local ROW_HEIGHT = 58

local BLINK = action.forever(action.sequence {
  action.fade_to(0.65, 0.7, { ease = "in_out" }), action.fade_to(1, 0.7, { ease = "in_out" }),
})

local screens = { FADE = { kind = "fade", duration = 1, color = INK } }

---@param map_name string
---@param shade number How much it is darkened, from 0 to 1.
local function add_backdrop(map_name, shade)
  local view = scenery.load(map_name):objects("view")[1]
  local eye = scene:add { x = view.x, y = view.y }
  eye:run(action.move_by(400, 0, 30, { ease = "out" }))
  scene.camera.target = eye
  scene.hud:add {
    anchor = { 0, 0 }, width = 960, height = 540, edge = "all", color = INK, alpha = shade,
  }
end

---@param text string
local function add_hint(text)
  scene.hud:add {
    name = "hint", text = text, x = 480, y = 78, font_size = 22, bold = true, outline = 3,
  }:run(BLINK)
end

---@param text string
function screens.set_hint(text) scene.hud:find("hint").text = text end

---@param x number
---@param kind string
---@param title string
---@param detail string
local function introduce(x, kind, title, detail)
  local card = scene.hud:add { x = x, y = 216, shape = hud.plate(220, 180) }
  local frames = atlas.names(kind, kind .. "_idle")
  card:add { texture = frames[1], y = 28, scale = 1.5, flip_x = x > 480 }
    :run(action.forever(action.animate(frames, 0.18)))
  card:add { text = title, y = -40, font_size = 22, bold = true, color = GOLD }
  card:add { text = detail, y = -67, font_size = 14 }
end

---@param hint string? How to begin.
function screens.title(hint)
  add_backdrop("greenwood", 0.2)
  scene.hud:add { texture = "logo", x = 480, y = 640 }
    :run(action.move_to(480, 420, 1.1, { ease = "out_bounce" }))
  introduce(355, "warrior", "Warrior", "Throws heavy hammers")
  introduce(605, "archer", "Archer", "Shoots fast and far")
  add_hint(hint or "Press Space")
  scene.hud:add { text = hud.CONTROLS, x = 480, y = 28, font_size = 15, outline = 2 }
  match.music = { name = "forest", volume = 0.5, fade = 2 }
end

---@class ScoreRow
---@field name string
---@field color string
---@field score integer
---@field portrait string

---@param name string
---@return string
local function shorten(name)
  if utf8.len(name) <= NAME_LETTERS then return name end
  return name:sub(1, utf8.offset(name, NAME_LETTERS) - 1) .. "…"
end

---@param row ScoreRow
---@param place integer
local function add_row(row, place)
  local y = 400 - place * ROW_HEIGHT - 16
  local plate = scene.hud:add { name = "row", x = 1240, y = y, shape = hud.plate(440, 52) }
  plate:add { texture = row.portrait, x = -188, width = 44, height = 44 }
  plate:add {
    text = shorten(row.name), x = -154, font_size = 20, bold = true, align = "left",
    color = row.color,
  }
  plate:add {
    text = row.score, x = 200, font_size = 22, bold = true, align = "right", color = GOLD,
  }
  plate:run(action.move_to(480, y, 0.5, { ease = "out_back", delay = 0.4 + 0.15 * place }))
end

---@param won boolean
---@param rows ScoreRow[] They are sorted, with the best first.
---@param hint string? How to play again.
function screens.ending(won, rows, hint)
  add_backdrop(won and "greenwood" or "depths", won and 0.25 or 0.5)
  scene.hud:add {
    name = "verdict", text = won and "Victory!" or "Defeat", x = 480, y = 456, scale = 0,
    font_size = 68, bold = true, color = won and GOLD or "#f0505c", outline = 6,
  }:run(action.scale_to(1, 0.7, { ease = "out_back", delay = 0.3 }))
  scene.hud:add {
    text = won and "The Ogre King has fallen" or "The goblins keep the Greenwood",
    x = 480, y = 394, font_size = 20, bold = true, outline = 3,
  }
  table.sort(rows, function(a, b) return a.score > b.score end)
  for place, row in ipairs(rows) do
    add_row(row, place)
  end
  add_hint(hint or "A new adventure begins shortly")
end

return screens
