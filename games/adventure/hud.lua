-- What lies over a level. The goal, the boss's health and banners are in `scene.hud`, for all.
-- A hero's card is in `player.hud`, which is sent to that player alone.

local bars = require "bars"
local minimap = require "minimap"

local INK, GOLD = "#120c1c", "#ffd86a"
local TICKS_BETWEEN_DOTS = 10

local function show_for(seconds)
  return action.sequence {
    action.fade_in(0.4), action.wait(seconds), action.fade_out(0.5), action.remove(),
  }
end

local hud = { CONTROLS = "WASD or arrows: move     Space: attack     Q: change hero" }

---@class HeroLook
---@field title string
---@field color string
---@field portrait string

---A dark plate, for text to stand on.
---@param width number
---@param height number
---@return table shape
function hud.plate(width, height)
  return {
    rect = { width, height }, corner_radius = 10, fill = INK, fill_alpha = 0.82,
    stroke = "#e8c878", stroke_alpha = 0.6, stroke_width = 1.5,
  }
end

function hud.build()
  local top = scene.hud:add { x = 480, y = 511, edge = "top", shape = hud.plate(280, 32) }
  top:add { name = "goal", text = "", font_size = 16, bold = true, color = GOLD }
  local fields = { name = "boss_bar", x = 480, y = 34, edge = "bottom", hidden = true }
  local boss = bars.add(scene.hud, fields, 420, 14, "#e03c48")
  boss:add { texture = "icon_skull", x = -222 }
  boss:add { text = "The Ogre King", y = 21, font_size = 15, bold = true, outline = 2 }
end

---@param text string
function hud.set_goal(text) scene.hud:find("goal").text = text end

---@param share number? Of the boss's health. With none, the bar is hidden.
function hud.show_boss(share)
  local bar = scene.hud:find("boss_bar")
  bar.hidden = not share
  if share then bars.show(bar, share) end
end

---@param headline string
---@param detail string?
function hud.announce(headline, detail)
  local earlier = scene.hud:find("banner")
  if earlier then earlier:remove() end
  local banner = scene.hud:add { name = "banner", x = 480, y = 420, alpha = 0 }
  banner:add {
    text = headline, font_size = 38, bold = true, color = GOLD, outline = 4, outline_color = INK,
  }
  banner:add { text = detail or "", y = -38, font_size = 18, bold = true, outline = 3 }
  banner:run(show_for(2.5))
end

---@param player Player
---@param look HeroLook
function hud.add(player, look)
  local card = player.hud:add {
    name = "card", x = 130, y = 493, edge = "top_left", shape = hud.plate(234, 68),
  }
  card:add { name = "portrait", x = -82, width = 56, height = 56 }
  card:add {
    name = "title", text = "", x = -46, y = 14, font_size = 17, bold = true, align = "left",
  }
  card:add {
    name = "score", text = "0", x = 104, y = 14, font_size = 17, bold = true, align = "right",
    color = GOLD,
  }
  bars.add(card, { name = "health", x = 34, y = -13 }, 138, 12, "#f0505c")
    :add { texture = "heart", x = -72, scale = 0.85 }
  player.hud:add {
    name = "notice", text = "", x = 480, y = 170, font_size = 24, bold = true, outline = 3,
  }
  if state.level.number == 1 then
    player.hud:add {
      text = hud.CONTROLS, x = 480, y = 24, edge = "bottom", font_size = 15, outline = 2, alpha = 0,
    }:run(show_for(8))
  end
  hud.set_hero(player, look)
end

---@param player Player
---@param look HeroLook
function hud.set_hero(player, look)
  local title = player.hud:find("title")
  title.text, title.color = look.title, look.color
  player.hud:find("portrait").texture = look.portrait
end

---@param player Player
---@param health number
---@param most number
function hud.show_health(player, health, most)
  bars.show(player.hud:find("health"), health / most)
end

---@param player Player
---@param score integer
function hud.show_score(player, score) player.hud:find("score").text = tostring(score) end

---@param player Player
---@param text string? With none, the notice is cleared.
function hud.notice(player, text) player.hud:find("notice").text = text or "" end

function hud.update()
  if match.tick % TICKS_BETWEEN_DOTS == 0 then minimap.update() end
end

return hud
