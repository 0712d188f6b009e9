-- A hint marks two twins that can be taken now. It is sent only to the player that it is for.

local hud = require "hud"
local paths = require "paths"

local PULSE = action.forever(action.sequence {
  action.scale_to(1.12, 0.35, { ease = "in_out" }),
  action.scale_to(1, 0.35, { ease = "in_out" }),
})

local hints = { PER_ROUND = 3 }

---@param player Player
function hints.clear(player)
  for _, mark in ipairs(player.data.hint_marks) do mark:remove() end
  player.data.hint_marks = {}
end

---Taking other creatures never blocks a path, so a hint holds until one of its own twins goes.
---@param player Player
function hints.clear_if_taken(player)
  for _, mark in ipairs(player.data.hint_marks) do
    if not state.creatures[mark.data.place] then return hints.clear(player) end
  end
end

---@param player Player
---@return boolean # False if they already have a hint.
function hints.give(player)
  if #player.data.hint_marks > 0 then return false end
  for index, place in ipairs { paths.find_twins(state.creatures) } do
    local mark = state.cells[place]:add {
      name = "hint", texture = "hint", z = 5, visible_to = player, on_tap = false,
      data = { place = place },
    }
    mark:run(PULSE)
    player.data.hint_marks[index] = mark
  end
  player:play("hint")
  return true
end

---Spends one of a player's hints.
---@param player Player
function hints.ask(player)
  if player.data.hints == 0 or not hints.give(player) then return end
  player.data.hints = player.data.hints - 1
  hud.show_hints(player)
end

return hints
