-- The fastest wins ever flown on this server, shown between rounds.

local hud = require "hud"
local sky = require "sky"

local ROWS, ROW_HEIGHT, WIDTH = 5, 30, 360

local records = {}

---@param winner Player
---@param seconds number
function records.submit(winner, seconds)
  match:submit_score("fastest_win", winner, math.floor(seconds * 100 + 0.5) / 100)
end

---Shows the table as it now is if the round is over, and otherwise takes it away.
function records.show()
  local former = scene.hud:find("records")
  if former then former:remove() end
  local rows = match:high_scores("fastest_win")
  local count = math.min(#rows, ROWS)
  if count == 0 or not state.round_over then return end

  local height = 66 + count * ROW_HEIGHT
  local panel = scene.hud:add { name = "records", x = sky.WIDTH / 2, y = 430 }
  panel:add {
    shape = { rect = { WIDTH, height }, corner_radius = 18 }, y = -height / 2, color = "#0b0d2a",
    alpha = 0.8,
  }
  panel:add { text = "Fastest wins", y = -28, font_size = 22, bold = true, color = "#ffd23f" }
  for place = 1, count do
    local row, y = rows[place], -36 - place * ROW_HEIGHT
    local color = row.player and row.player.data.color or "#cfd4ff"
    panel:add {
      name = "holder", text = place .. ". " .. hud.short_name(row), x = -156, y = y,
      font_size = 20, align = "left", color = color,
    }
    panel:add {
      text = string.format("%.2f s", row.score), x = 156, y = y, font_size = 20, bold = true,
      align = "right", color = color,
    }
  end
end

return records
