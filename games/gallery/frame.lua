-- What is around every page: its title and hint above, and the means of turning it below.

local kit = require "kit"

local frame = {}

---@param edge "top"|"bottom"
---@param y number
---@param height number
---@return Node
local function add_bar(edge, y, height)
  local bar = scene.hud:add { x = kit.WIDTH / 2, y = y, edge = edge, on_tap = "ignore_tap" }
  bar:add { width = kit.WIDTH, height = height, color = kit.INK }
  return bar
end

function game.ignore_tap()
  return true
end

---@param page Page
---@param place string
local function add_heading(page, place)
  local bar = add_bar("top", 505, 70)
  bar:add { name = "title", text = page.title, x = -453, y = 12, align = "left", bold = true }
  bar:add { text = page.hint, x = -453, y = -17, align = "left", font_size = 15, color = kit.MUTED }
  bar:add { text = place, x = 453, y = 12, align = "right", font_size = 15, color = kit.GOLD }
end

---@param count integer
---@param number integer
local function add_controls(count, number)
  local bar = add_bar("bottom", 27, 54)
  for _, arrow in ipairs { { "previous", "‹  Back", -1 }, { "next", "Next  ›", 1 } } do
    local name, label, way = table.unpack(arrow)
    bar:add {
      name = name, x = 403 * way, width = 100, height = 34, font_size = 16,
      button = { label = label, color = kit.PANEL },
      on_tap = "turn_page", data = { page = number + way },
    }
  end
  kit.caption(bar, "Q or LB", -310, 0)
  kit.caption(bar, "E or RB", 310, 0)

  for i = 1, count do
    local dot = bar:add {
      x = 26 * (i - (count + 1) / 2), shape = { circle = 11, fill = kit.PANEL, fill_alpha = 0.5 },
      on_tap = "turn_page", data = { page = i },
    }
    dot:add { shape = i == number and { circle = 7, fill = kit.GOLD }
      or { circle = 3, fill = kit.MUTED } }
  end
end

---@param pages Page[]
---@param number integer The one that is open.
function frame.add(pages, number)
  add_heading(pages[number], number .. " / " .. #pages)
  add_controls(#pages, number)
end

return frame
