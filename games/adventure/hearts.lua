-- Hearts, which heal the first hero to touch them and fade if none does.

local heroes = require "heroes"

local HEALING = 30
local RISE = action.move_by(0, 10, 0.5, { ease = "in_out" })
local BOB = action.forever(action.sequence { RISE, action.reversed(RISE) })
local EXPIRE = action.sequence { action.fade_out(2, { delay = 18 }), action.remove() }

local hearts = {}

---@param x number
---@param y number
---@return Node
function hearts.drop(x, y)
  local heart = scene:add {
    name = "heart", x = x, y = y,
    body = { circle = 22, dynamic = false, category = "heart", contacts = { hero = "take_heart" } },
  }
  heart:add {
    texture = "glow", y = 14, scale = 0.7, color = "#ff4060", color_blend = 1, blend = "add",
  }
  heart:add { texture = "heart", y = 14 }:run(BOB)
  heart:run(EXPIRE)
  return heart
end

---@param heart Node
---@param hero Node
function game.take_heart(heart, hero)
  if hero.data.health == 0 then return end
  heroes.heal(hero, HEALING)
  heart:remove()
end

return hearts
