// An order form in Ant Design, with AG Grid for its stock. It posts what was entered to /orders.

import { AgGridReact } from "ag-grid-react";
import "ag-grid-community/styles/ag-grid.css";
import "ag-grid-community/styles/ag-theme-quartz.css";
import { Button, Form, Input, Select, Upload, message } from "antd";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const numbered = (count, make) => [...Array(count).keys()].map(make);
const optionsOf = (labels) => labels.map((label, value) => ({ label, value }));

const countries = optionsOf([...numbered(60, (n) => `Land ${n}`), "Sweden"]);
const buyers = optionsOf(numbered(2000, (n) => `Buyer ${n}`));
const tags = optionsOf(["Urgent", "Fragile", "Gift"]);
const stock = numbered(300, (n) => ({ item: `Seed ${n}`, shelf: n % 7 }));
const columns = [{ field: "item" }, { field: "shelf" }];

function Order() {
  const [item, setItem] = useState();
  const [file, setFile] = useState();
  const keepFile = (chosen) => {
    setFile(chosen);
    return false;
  };
  const send = async (fields) => {
    const order = { ...fields, item, note: await file?.text() };
    await fetch("/orders", { method: "POST", body: JSON.stringify(order) });
    message.success("Order saved");
  };

  return (
    <Form layout="vertical" onFinish={send} style={{ width: 600 }}>
      <Form.Item label="Reference" name="reference">
        <Input />
      </Form.Item>
      <Form.Item label="Tags" name="tags">
        <Select mode="multiple" options={tags} />
      </Form.Item>
      <Form.Item label="Country" name="country" rules={[{ required: true }]}>
        <Select options={countries} />
      </Form.Item>
      <Form.Item label="Buyer" name="buyer">
        <Select showSearch optionFilterProp="label" options={buyers} />
      </Form.Item>
      <Upload.Dragger beforeUpload={keepFile}>Drop a note here</Upload.Dragger>
      <div className="ag-theme-quartz" style={{ height: 400 }}>
        <AgGridReact
          rowData={stock}
          columnDefs={columns}
          onRowClicked={({ data }) => setItem(data.item)}
        />
      </div>
      <Button htmlType="submit">Save</Button>
    </Form>
  );
}

createRoot(document.getElementById("app")).render(<Order />);
