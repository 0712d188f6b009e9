-- The best rounds ever played on this server, in a corner of the menu and the results.

local seats = require "seats"

local ROWS, ROW_HEIGHT = 5, 21
local WIDTH, HEIGHT = 290, 144
local INK, CREAM, PALE = "#06222e", "#fff3c4", "#bfeee6"

local records = {}

function records.submit()
  for _, player in ipairs(match:players()) do
    if player.data.score > 0 then match:submit_score("points", player, player.data.score) end
  end
end

---Also called whenever the table changes, so it replaces what it showed before.
function records.show()
  local former = scene.hud:find("records")
  if former then former:remove() end
  local rows = match:high_scores("points")
  if #rows == 0 or match.scene == "race" then return end

  local panel = scene.hud:add { name = "records", x = 16 + WIDTH / 2, y = 10 + HEIGHT / 2 }
  panel:add { shape = { rect = { WIDTH, HEIGHT }, corner_radius = 14 }, color = INK, alpha = 0.92 }
  panel:add { text = "High scores", y = 55, font_size = 18, bold = true, color = CREAM }
  for place = 1, math.min(#rows, ROWS) do
    local row, y = rows[place], 51 - place * ROW_HEIGHT
    local color = row.player and row.player.data.color or PALE
    panel:add {
      name = "holder", text = place .. ". " .. seats.short_name(row), x = -129, y = y,
      font_size = 16, align = "left", color = color,
    }
    panel:add {
      text = row.score, x = 129, y = y, font_size = 16, bold = true, align = "right", color = color,
    }
  end
end

return records
