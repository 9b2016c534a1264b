//! Reads Excel's two binary formats, xls and xlsb.

use std::io::Cursor;

use calamine::{
    Data, Dimensions, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsb,
};

use super::{numbers, write_sheet};
use crate::files::grid::{Grid, Place};
use crate::files::markup::Blocks;
use crate::files::report::{Remark, Report};
use crate::files::{Error, Limit, Opened};

pub fn read_xls(bytes: &[u8]) -> Result<Opened, Error> {
    let mut options = XlsOptions::default();
    options.max_cells = Limit::Cells.most();
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options).map_err(xls_error)?;

    let mut report = Report::default();
    let mut blocks = Blocks::default();
    for sheet in workbook.sheets_metadata().to_vec() {
        let cells = workbook.worksheet_range(&sheet.name).map_err(xls_error)?;
        let (top, left) = place(cells.start().unwrap_or_default());
        let mut grid = Grid::default();
        for (row, column, value) in cells.used_cells() {
            grid.set((top + row, left + column), report.text(&text(value))?);
        }
        let merges = workbook.merge_cells_by_sheet_name(&sheet.name);
        let table = table(grid, merges.map_err(xls_error)?, &mut report)?;
        write_sheet(
            &sheet.name,
            sheet.visible != SheetVisible::Visible,
            &table,
            &mut blocks,
        );
    }
    report.finish(blocks.finish())
}

pub fn read_xlsb(bytes: &[u8], report: &mut Report) -> Result<String, Error> {
    let mut workbook = Xlsb::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);

    let mut blocks = Blocks::default();
    for sheet in sheets {
        // Cells are taken one by one, since a range would hold every empty one among them.
        let mut grid = Grid::default();
        let mut cells = workbook
            .worksheet_cells_reader(&sheet.name)
            .map_err(Error::damaged)?;
        while let Some(cell) = cells.next_cell().map_err(Error::damaged)? {
            let value = Data::from(cell.get_value().clone());
            grid.set(place(cell.get_position()), report.text(&text(&value))?);
        }
        drop(cells);
        let merges = workbook.merge_cells_by_sheet_name(&sheet.name);
        let table = table(grid, merges.map_err(Error::damaged)?, report)?;
        write_sheet(
            &sheet.name,
            sheet.visible != SheetVisible::Visible,
            &table,
            &mut blocks,
        );
    }
    Ok(blocks.finish())
}

fn table(mut grid: Grid, merges: Vec<Dimensions>, report: &mut Report) -> Result<String, Error> {
    // Of these files' formats, `calamine` tells only whether they are dates.
    report.remark(Remark::NumberFormats);
    for merge in merges {
        grid.merge(place(merge.start), place(merge.end));
    }
    grid.html(report)
}

fn text(value: &Data) -> String {
    match value {
        Data::Float(number) => numbers::plain(*number),
        Data::DateTime(time) if time.is_duration() => numbers::duration(time.as_f64()),
        Data::DateTime(date) => numbers::date_of(*date),
        Data::Bool(value) => value.to_string().to_uppercase(),
        other => other.to_string(),
    }
}

fn place((row, column): (u32, u32)) -> Place {
    (row as usize, column as usize)
}

fn xls_error(error: XlsError) -> Error {
    match error {
        XlsError::Password => Error::Locked,
        XlsError::CellLimitExceeded { .. } => Error::TooLarge(Limit::Cells),
        other => Error::damaged(other),
    }
}
