-- Each player has a seat, which gives them a colour and a mascot.

local NAME_LETTERS = 11
local SEATS = {
  { color = "#ff8a3d", mascot = "fox" },
  { color = "#45b8ff", mascot = "whale" },
  { color = "#74dd4b", mascot = "frog" },
  { color = "#ff74b1", mascot = "pig" },
  { color = "#b58aff", mascot = "octopus" },
  { color = "#ffd23f", mascot = "chick" },
}

local seats = { COUNT = #SEATS }

---@param player Player
function seats.take(player)
  local taken = {}
  for _, other in ipairs(match:players()) do
    if other.data.seat then taken[other.data.seat] = true end
  end
  local seat = 1
  while taken[seat] do seat = seat + 1 end

  local racer = player.data
  racer.seat, racer.color, racer.mascot = seat, SEATS[seat].color, SEATS[seat].mascot
  racer.score, racer.wins, racer.hint_marks = 0, 0, {}
end

---@param player Player|Score
---@return string
function seats.short_name(player)
  if utf8.len(player.name) <= NAME_LETTERS then return player.name end
  return player.name:sub(1, utf8.offset(player.name, NAME_LETTERS) - 1) .. "…"
end

---@return Player[] # From the highest score to the lowest.
function seats.ranking()
  local players = match:players()
  table.sort(players, function(one, other) return one.data.score > other.data.score end)
  return players
end

return seats
