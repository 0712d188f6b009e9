-- What heroes and monsters have in common: finding a foe, and being hurt by one.

local figures = require "figures"

---What every hero and monster keeps in `node.data`.
---@class Fighter
---@field health number
---@field figure Node
---@field safe_until number? The time before which blows do nothing.
---@field is_light boolean? Whether missiles knock it back.
---@field on_hurt string The handler for each blow, called with the fighter.
---@field on_death string The handler for the last, called with the fighter and who dealt it.

local combat = {}

---@param from Node|Pair
---@param to Node|Pair
---@return number dx With `dy`, a direction of length 1.
---@return number dy
---@return number distance
function combat.direction(from, to)
  local dx, dy = to.x - from.x, to.y - from.y
  local distance = math.sqrt(dx * dx + dy * dy)
  if distance == 0 then return 1, 0, 0 end
  return dx / distance, dy / distance, distance
end

---Water and lava stop feet, but neither missiles nor eyes.
---@param wall Node
---@return boolean
function combat.is_flat(wall) return wall.name == "Pools" end

---@param viewer Node
---@param target Node
---@return boolean
local function can_see(viewer, target)
  local solid = { category = { "wall", "cave" }, ignore = target, all = true }
  for _, hit in ipairs(scene:ray(viewer.x, viewer.y, target.x, target.y, solid)) do
    if not combat.is_flat(hit.node) then return false end
  end
  return true
end

---The nearest living thing of a category, if any is in range and in plain sight.
---@param viewer Node
---@param category string|string[]
---@param range number
---@return Node? foe
---@return number distance
function combat.nearest(viewer, category, range)
  local nearest, least = nil, math.huge
  for _, other in ipairs(scene:near(viewer.x, viewer.y, range, { category = category })) do
    local _, _, distance = combat.direction(viewer, other)
    if other.data.health > 0 and distance < least and can_see(viewer, other) then
      nearest, least = other, distance
    end
  end
  return nearest, least
end

---@param victim Node
---@param damage number
---@param player Player? Who dealt the blow, unless a monster did.
function combat.hurt(victim, damage, player)
  local fighter = victim.data
  if fighter.health == 0 or match.time < (fighter.safe_until or 0) then return end
  fighter.health = math.max(0, fighter.health - damage)
  figures.flash(victim)
  figures.play(victim, fighter.health > 0 and "hit" or "death")
  game[fighter.on_hurt](victim)
  if fighter.health == 0 then game[fighter.on_death](victim, player) end
end

return combat
